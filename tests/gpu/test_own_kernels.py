"""Users' own CUDA files, compiled and run. Needs a GPU and nvcc."""
import contextlib
import importlib.metadata
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path[:0] = (str(Path(__file__).resolve().parent / folder) for folder in ("..", "../bench"))

import peers_bench  # noqa: E402
from product import BUILD, ROOT, Product, need_gpu  # noqa: E402

# Both builds have the same kernel name, the same template and the same static in it.
SOURCE = """
#include <bench.h>
template <typename T> T &constant() { static T value = VALUE; return value; }
__device__ int offset = VALUE;
__global__ void kernel(int *out, int host_value) { *out = 100 * VALUE + 10 * offset + host_value; }
static void run(BenchCase *c)
{
    kernel<<<1, 1, 0, bench_stream(c)>>>((int *)bench_data(c, "out"), constant<int>());
}
static void prepare(BenchCase *c) { bench_buffer(c, "out", BENCH_I32, 1, BENCH_OUTPUT); }
static void check(BenchCase *c)
{
    bench_metric(c, "value", "count", BENCH_NO_DIRECTION, *(int *)bench_data(c, "out"));
}
BENCH_MODULE(module)
{
    Bench *bench = bench_add(module, "k", prepare);
    bench_check(bench, check);
    bench_variant(bench, "v", BENCH_CUDA, run);
}
"""


def setUpModule():
    need_gpu()
    if not shutil.which("nvcc"):
        raise unittest.SkipTest("there is no nvcc")


class OwnKernelsTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.product = Product(folder.name, folder.name)

    def assert_each_ran_its_own(self, evidence, *args):
        self.product.call("bench-run", "--rounds", 10, "--processes", 2, *args)
        time, value = self.product.compare("--metric", "time,value", "before", "after")["rows"]
        self.assertEqual((value["before"]["value"], value["after"]["value"]), (111, 222))
        self.assertEqual(time["evidence"], evidence)

    def test_two_sources_are_paired(self):
        for name, value in ("old.cu", "1"), ("new.cu", "2"):
            self.product.write(name, SOURCE.replace("VALUE", value))
        self.assert_each_ran_its_own("paired", "before=old.cu", "after=new.cu")

    def test_kernels_are_paired_in_one_process(self):
        self.product.write("k.cu", SOURCE.replace("VALUE", "1"))
        self.product.call("bench-run", "--rounds", 10, "before=k.cu", "after=k.cu")
        (row,) = self.product.compare("before", "after")["rows"]
        self.assertEqual((row["evidence"], row["after"]["launches"]), ("paired", 1))

    def test_two_modules_with_a_unique_symbol_take_turns(self):
        source = self.product.write("k.cu", SOURCE)
        for name, value in ("old.so", 1), ("new.so", 2):
            subprocess.run(["nvcc", "-shared", "-Xcompiler", "-fPIC", f"-DVALUE={value}", source,
                            "-I", BUILD / "include/bench-compare", "-o", source.with_name(name)],
                           check=True)
        self.assert_each_ran_its_own("launches", "before=old.so", "after=new.so")

    def test_a_wrong_kernel_fails_whether_paired_or_not(self):
        naive = ROOT / "docs/examples/transpose-naive.cu"
        self.product.write("copy.cu", naive.read_text().replace("out[x * n + y]", "out[y * n + x]"))
        for apart in [], ["--env", "after:APART=1", "--processes", 1]:
            done = self.product.call("bench-run", f"before={naive}", "after=copy.cu",
                                     "--axis", "side=64", *apart, code=1)
            self.assertIn("out[1] is", done.stdout)

    @unittest.skipUnless(any(importlib.metadata.distributions(name="cuda-bench")),
                         "there is no NVBench: pip install cuda-bench")
    def test_nvbench_programs_take_turns(self):
        with contextlib.chdir(self.product.folder):
            peers_bench.build()
            shutil.copy("nvbench", "heavier")
        self.product.call("bench-run", "before=./nvbench", "after=./heavier", "--processes", 3,
                          "--env", "before:EXTRA_PERCENT=0", "--env", "after:EXTRA_PERCENT=10",
                          "--", "--axis", "case=2", *peers_bench.NVBENCH_FLAGS)
        (row,) = self.product.compare("before", "after")["rows"]
        self.assertEqual((row["verdict"], row["evidence"]), ("regressed", "launches"))
        self.assertAlmostEqual(row["ratio"], 1.1, delta=0.02)

    def test_the_tutorials_kernels_agree(self):
        self.product.call("bench-run", "--profile", "--axis", "side=1,31,1000",
                          f"before={ROOT}/docs/examples/transpose-naive.cu",
                          f"after={ROOT}/docs/examples/transpose-tiled.cu")


if __name__ == "__main__":
    unittest.main()
