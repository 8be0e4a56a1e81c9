"""bench.hpp's template and examples. Needs a GPU and nvcc, and is skipped without a GPU."""
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from product import ROOT, Product, need_gpu  # noqa: E402

EXAMPLES = ROOT / "docs/examples"
CONVERSIONS = """#include <bench.hpp>
#include <cuda_bf16.h>
#include <cuda_fp8.h>
template <class T> __global__ void scale(const T *x, T *y, float factor)
{
    y[threadIdx.x] = T(factor * float(x[threadIdx.x]));
}
BENCH_MODULE(module)
{
    bench::Benchmark b(module, "scale");
    b.types<__nv_fp8_e4m3, __nv_fp8_e5m2, __half, __nv_bfloat16>("type", [&](auto zero) {
        using T = decltype(zero);
        auto x = b.input<T>("x", 256).uniform(1, 2), y = b.output<T>("y", 256);
        b.reference([=] {
            for (size_t i = 0; i < 256; i++)
                y[i] = T(3 * float(x[i]));
        });
        for (int factor : {3, 6})
            b.cuda(std::to_string(factor),
                   [=](cudaStream_t s) { scale<<<1, 256, 0, s>>>(x.data(), y.data(), factor); });
    });
}"""


def setUpModule():
    need_gpu()


class CppTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.product = Product(folder.name)

    def measure(self, source, *flags, code=0):
        print(self.product.call("bench-run", source, *flags, code=code).stdout)
        return self.product.compare("before", "after")["rows"]

    def assert_checked(self, rows, count):
        self.assertEqual([row["status"] for row in rows], [{"before": "ok", "after": "ok"}] * count)
        self.assertFalse([row for row in rows if "unchecked" in row["note_kinds"]])

    def test_the_template_runs_and_records_its_target(self):
        text = self.product.call("bench-run", "--template", "cuda-cpp").stdout
        rows = self.measure(self.product.write("k.cu", text))
        self.assert_checked(rows, 5)
        self.assertRegex(rows[0]["after"]["attributes"]["compiled_for"], r"^sm_([78]\d|\d+a)")

    def test_cub(self):
        self.assert_checked(self.measure(EXAMPLES / "cub-sort.cu"), 6)

    def test_thrust(self):
        self.assert_checked(self.measure(EXAMPLES / "thrust-particles.cu"), 2)

    def test_cublas(self):
        rows = self.measure(EXAMPLES / "cublas-gemm.cu", "--cflags", "-lcublas")
        self.assert_checked(rows, 3)
        self.assertEqual(rows[-1]["verdict"], "improved")

    def test_small_reals_are_read_as_cuda_writes_them(self):
        rows = self.measure(self.product.write("k.cu", CONVERSIONS), code=1)
        self.assertEqual([row["axes"]["type"] for row in rows],
                         ["fp8_e4m3", "fp8_e5m2", "half", "bfloat16"])
        for row in rows:
            self.assertEqual((row["status"]["before"], row["verdict"]), ("ok", "failed"))
            self.assertRegex(row["notes"][0], r"y\[0\] is (6|7|8|9|1\d).*reference has [3-6]")


if __name__ == "__main__":
    unittest.main()
