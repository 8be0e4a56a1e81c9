"""bench-trace on OpenCL: what it costs a program, and whether its counts and times are right.

It uses NVIDIA's OpenCL if there is one, and otherwise the first platform."""
import ctypes.util
import os
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import median

from measure import BUILD, report
from trace_bench import numbers, traced

WORKLOAD = BUILD / "tests/modules/opencl-workload"
TRACE = BUILD / "bin/bench-trace"
WAYS = {"untraced": ([], "frames"), "threaded": ([TRACE, "--"], "frames"),
        "--no-threads": ([TRACE, "--no-threads", "--"], "frames"),
        "untraced, with events of its own": ([], "profile")}
PROCESSES, SECONDS, FRAME_LAUNCHES, SOME_STEPS = 5, 0.3, 20, 50000


def steps_for(microseconds: int, seconds_a_step: float) -> int:
    return round(1e-6 * microseconds / seconds_a_step)


def bench_cost(microseconds: int, seconds_a_step: float) -> float:
    """Frames of 20 launches, each ended by clFinish. Gives the percent that the default loses."""
    steps = steps_for(microseconds, seconds_a_step)
    frames = round(SECONDS / (FRAME_LAUNCHES * 1e-6 * microseconds))
    commands = {way: [*prefix, WORKLOAD, step, steps, frames // 10, step, steps, frames]
                for way, (prefix, step) in WAYS.items()}
    rounds = [{way: numbers(*commands[way])[-1] for way in WAYS} for _ in range(PROCESSES)]
    times = {way: median(each[way] for each in rounds) for way in WAYS}
    losses = {way: 100 * (1 - times["untraced"] / times[way]) for way in WAYS}
    print(f"  {microseconds} µs kernels, for each:",
          "; ".join(f"{way} {1e6 * times[way]:.2f} µs, {losses[way]:.1f}% lost" for way in WAYS))
    return losses["threaded"]


def traced_device() -> str:
    with closing(sqlite3.connect("bench.db")) as database:
        query = "SELECT json_extract(environment, '$.gpu') FROM results"
        return database.execute(query).fetchone()[0]


def bench_all(is_gpu: bool) -> bool:
    numbers(TRACE, "--", WORKLOAD, "stream", 10 ** 6)
    miscounted = abs(traced("spin", "calls") - 10 ** 6)
    print("  on", traced_device())
    own = numbers(WORKLOAD, "profile", SOME_STEPS, 20)[0]
    numbers(TRACE, "--", WORKLOAD, "frames", SOME_STEPS, 20)
    apart = 100 * abs(traced("spin", "time") / own - 1)
    losses = [bench_cost(microseconds, own / SOME_STEPS) for microseconds in (10, 50, 200)]
    met = report("launches of a million miscounted", miscounted, at_most=0)
    if not is_gpu:  # whose kernels share the cores with the program, and with us
        return met
    return all([met, report("percent from the program's own event profiling", apart, at_most=2),
                report("percent of throughput lost on 200 µs kernels", losses[-1], at_most=1)])


def main() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["BENCH_DB"] = "bench.db"
        is_gpu = bool(ctypes.util.find_library("nvidia-opencl")) or Path("/dev/nvidiactl").exists()
        if is_gpu:
            Path("nvidia.icd").write_text("libnvidia-opencl.so.1\n")
            os.environ["OCL_ICD_VENDORS"] = f"{folder}/"
            os.environ.pop("OCL_ICD_FILENAMES", None)
        if not WORKLOAD.exists() or os.system(f"'{WORKLOAD}' 2> /dev/null"):
            print("bench-trace on OpenCL: skipped. There is no platform, or no headers")
            return True
        print(f"bench-trace on {'NVIDIA' if is_gpu else 'the first platform'}'s OpenCL")
        return bench_all(is_gpu)


if __name__ == "__main__":
    sys.exit(not main())
