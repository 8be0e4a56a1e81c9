"""bench-run on a GPU: time to a verdict, false alarms, and the smallest change that it finds."""
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from measure import BUILD, report, seconds

RUN = [BUILD / "bin/bench-run", "--device", "cuda"]
SEVEN_SIZES = ["--filter", "^fill/type=int/value=0/call=async"]
SHORT_FILLS = ["--filter", "^fill/.*value=0/call=async", "--axis", "type=char,int,double",
               "--axis", "elements=1K,4K,32K,256K"]
REPEATS = 20

BUSY_KERNEL = """
#include <bench.h>
__global__ void busy(float *out)
{
    float x = threadIdx.x;
#pragma unroll 10
    for (int i = 0; i < STEPS; i++)
        x = fmaf(x, 0.999f, 0.5f);
    out[blockIdx.x * blockDim.x + threadIdx.x] = x;
}
static void run(BenchCase *c)
{
    busy<<<256, 256, 0, bench_stream(c)>>>((float *)bench_data(c, "out"));
}
static void prepare(BenchCase *c)
{
    bench_buffer(c, "out", BENCH_F32, 256 * 256, BENCH_OUTPUT);
}
BENCH_MODULE(module)
{
    bench_variant(bench_add(module, "busy", prepare), "fma", BENCH_CUDA, run);
}
"""


def measure(*args: str) -> list[dict]:
    done = subprocess.run([*RUN, "--format", "json", *args], check=True, capture_output=True)
    return json.loads(done.stdout)["comparisons"][0]["rows"]


def timed(*args: str) -> float:
    start = time.perf_counter()
    measure(*args)
    return time.perf_counter() - start


def count(rows: list[dict], *verdicts: str) -> int:
    return sum(row["verdict"] in verdicts for row in rows)


def report_control(what: str, *args: str) -> bool:
    rows = [row for _ in range(REPEATS) for row in measure(*args)]
    return all([report(f"{what}: rows of {len(rows)} faster or slower",
                       count(rows, "improved", "regressed"), at_most=0),
                report(f"{what}: share of rows the same", count(rows, "same") / len(rows),
                       at_least=0.9)])


def report_recurrence(what: str, *args: str) -> bool:
    """Each process's interval should hold the ratio that all the processes agree on."""
    cases = list(zip(*(measure(*args) for _ in range(12))))
    rows = [row for repeats in cases for row in repeats]
    held = sum(low <= median(row["ratio"] for row in repeats) <= high
               for repeats in cases for low, high in (row["interval"] for row in repeats))
    torn = sum(len({row["verdict"] for row in repeats} - {"inconclusive"}) > 1 for repeats in cases)
    return all([report(f"{what}: share of {len(rows)} intervals that hold", held / len(rows),
                       at_least=0.88),
                report(f"{what}: cases that contradict themselves", torn, at_most=0),
                report(f"{what}: share of rows decided",
                       1 - count(rows, "inconclusive") / len(rows), at_least=0.75)])


def bench_experiments() -> bool:
    fills = measure("--filter", "^fill.*async/elements=134217728", "--variants", "memset,vector")
    memset = {row["axes"]["type"]: row["before"]["value"] for row in fills
              if row["axes"]["value"] == 0}
    (copy,) = measure("--filter", "^copy", "--axis", "batch=1", "--axis", "side=1024")
    return all([
        report("seconds to a stored verdict on seven sizes",
               min(timed(*SEVEN_SIZES) for _ in range(3)), at_most=1.1),
        report_control("control", "--control", *SEVEN_SIZES),
        report_recurrence("short fills", *SHORT_FILLS),
        report("vector over memset at 128 Mi, at worst",
               max(row["after"]["value"] / memset[row["axes"]["type"]] for row in fills),
               at_most=1.01),
        report("sync-once over sync-each for one image", copy["ratio"], at_most=0.75),
    ])


def bench_own_kernels() -> bool:
    template = subprocess.run([*RUN, "--template", "cuda"], check=True, capture_output=True).stdout
    for name in "old.cu", "new.cu":
        Path(name).write_bytes(template)
    for name, steps in ("light.cu", 10000), ("heavy.cu", 10300):
        Path(name).write_text(BUSY_KERNEL.replace("STEPS", str(steps)))
    identical = "before=old.cu", "after=new.cu"
    compiling = seconds(["nvcc", "-O3", "-shared", "-Xcompiler", "-fPIC", "old.cu", "-o", "old.so",
                         "-I", BUILD / "include/bench-compare"])
    cold, *again = (timed(*identical) for _ in range(4))
    cached = min(again)
    print(f"  from two sources to the table: {cold:.2f} s, and {cached:.2f} s once cached; "
          f"nvcc alone, for one: {compiling:.2f} s")
    rows = [row for _ in range(REPEATS) for row in measure("before=light.cu", "after=heavy.cu")]
    ratios = sorted(row["ratio"] for row in rows)
    print(f"  3% more work in {rows[0]['before']['value'] * 1e6:.1f} µs: "
          f"ratios from {ratios[0]:.4f} to {ratios[-1]:.4f}")
    return all([
        report("seconds to the table, beyond nvcc's own", cold - compiling, at_most=2),
        report("seconds to the table, once cached", cached, at_most=1.2),
        report_control("two builds of one source", *identical),
        report(f"3% more work: runs of {REPEATS} slower", count(rows, "regressed"),
               at_least=REPEATS),
    ])


def main() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.update(BENCH_DB="bench.db", XDG_CACHE_HOME=folder)
        probe = subprocess.run([*RUN, "--profile", "--axis", "elements=1"], capture_output=True)
        if probe.returncode:
            print(f"bench-run on a GPU: skipped. {probe.stderr.decode().strip()}")
            return True
        print("bench-run on a GPU")
        return all([bench_experiments(), bench_own_kernels()])


if __name__ == "__main__":
    sys.exit(not main())
