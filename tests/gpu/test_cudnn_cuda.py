"""The cudnn experiment on a GPU, and skipped without one. What is timed has passed its check."""
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from cudnn_cases import EXAMPLE, entry, need_module  # noqa: E402
from product import BUILD, Product, need_gpu  # noqa: E402


def setUpModule():
    need_module()
    need_gpu()


class CudnnTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.product = Product(folder.name)

    def measure(self, *args, **axes):
        flags = [word for name, values in axes.items() for word in ("--axis", f"{name}={values}")]
        self.product.call("bench-run", "--device", "cuda", "--rounds", 2, *args, *flags)
        return self.product.compare("before", "after")["rows"]

    def measure_file(self, text, *args):
        path = self.product.write("cases.textproto", text)
        return self.measure("--option", f"proto_path={path}", "--filter", "file:", *args)

    def assert_timed(self, rows, count):
        self.assertEqual([(row["name"], row["notes"]) for row in rows if not row["ratio"]], [])
        self.assertEqual(len(rows), count)
        self.assertNotIn("unchecked", str(rows))

    def test_a_strided_shape_does_its_own_work_in_both_layouts(self):
        rows = self.measure("--filter", "^cudnn-conv", "--timing", "event", shape="conv15")
        self.assert_timed(rows, 3 * 2)
        for row in rows:
            self.assertEqual(row["after"]["flops"], 2 * (32 * 320 * 8 * 8) * (128 * 3 * 3))
            self.assertEqual(set(row["after"]["attributes"]) - {"arithmetic"},  # not every method's
                             {"algorithm", "math", "workspace_bytes", "tf32", "batch"})
        by_layout = self.product.compare("after", "--by", "layout")
        self.assertEqual([by_layout[side]["label"] for side in ("before", "after")],
                         ["NCHW", "NHWC"])
        self.assert_timed(by_layout["rows"], 3)
        self.assertRegex(by_layout["after"]["environment"]["cudnn_version"], r"^\d+\.\d+\.\d+$")

    def test_another_process_records_the_same_and_so_can_explain_it(self):
        # The suggestion adds atomically, and the winner comes with two math types that tie.
        (row,) = self.measure("--filter", "^cudnn-conv", "--explain", shape="conv27",
                              direction="backward-filter", layout="NCHW")
        for side in "before", "after":
            self.assertIn("kernel.1", row[side]["attributes"], row["notes"])

    def test_every_type_is_right_with_alpha_and_beta(self):
        self.assert_timed(self.measure("--filter", "^cudnn-conv", shape="conv37", layout="NCHW",
                                       type="float,true-float,half,true-half,bfloat16,double",
                                       alpha=-2, beta=0.5), 3 * 6)

    def test_true_float_never_runs_as_tf32(self):
        for row in self.measure("--filter", "^cudnn-conv", shape="conv39", type="true-float"):
            self.assertEqual(row["after"]["attributes"]["math"], "FMA_MATH")
            self.assertNotIn("float ran as TF32", str(row["notes"]))
        errors = self.product.compare("before", "after", "--metric", "error")["rows"]
        self.assertEqual([row["after"]["value"] < 1e-4 for row in errors], [True] * 6)

    def test_mixed_layouts_are_right_or_skipped_with_a_reason(self):
        rows = self.measure("--filter", "^cudnn-conv", shape="conv37",
                            layout="NCHW-NCHW-NHWC,NHWC-NCHW-NHWC,NHWC-NHWC-NCHW")
        self.assertTrue(any(row["ratio"] for row in rows))
        for row in rows:
            self.assertTrue(row["ratio"] or "cuDNN" in row["notes"][0], row)

    def test_the_workspace_limit_holds(self):
        rows = self.measure("--filter", "^cudnn-conv", shape="conv38", direction="forward",
                            layout="NCHW", workspace="0,4G")
        self.assert_timed(rows, 2)
        for side in "before", "after":
            none, plenty = (int(row[side]["attributes"]["workspace_bytes"]) for row in rows)
            self.assertEqual(none, 0)
            self.assertGreater(plenty, 0)

    def test_a_named_algorithm_is_used_or_skipped_with_its_reason(self):
        named = "fwd_algo: CONVOLUTION_FWD_ALGO_"
        used, unsupported, needy = self.measure_file(
            entry("used", named + "FFT") + entry("unsupported", named + "DIRECT")
            + entry("needy", named + "FFT workspace_limit: 100"))
        self.assertEqual(used["after"]["attributes"]["algorithm"], "CONVOLUTION_FWD_ALGO_FFT")
        for row, reason in ((unsupported, "does not support CONVOLUTION_FWD_ALGO_DIRECT"),
                            (needy, "bytes of workspace, and the limit is 100")):
            self.assertEqual(row["verdict"], "skipped")
            self.assertIn(reason, str(row["notes"]))
            self.assertIsNotNone(row["before"])

    def test_types_that_cudnn_lacks_are_skipped_with_the_reason(self):
        refused, mixed = self.measure_file(entry("refused", input="data_type: DATA_INT32")
                                           + entry("mixed", filter="data_type: DATA_HALF"))
        self.assertEqual([refused["verdict"], mixed["verdict"]], ["skipped"] * 2)
        self.assertIn("cuDNN does not support these tensors", str(refused["notes"]))
        self.assertIn("cuDNN has no algorithm", str(mixed["notes"]))

    def test_winograd_with_a_large_filter_passes_and_is_not_taken_for_tf32(self):
        (row,) = self.measure_file(entry(
            "large", "fwd_algo: CONVOLUTION_FWD_ALGO_WINOGRAD_NONFUSED", side=5))
        self.assertEqual(row["after"]["attributes"]["tf32"], "no")

    def test_whole_numbers_are_right(self):
        fields = "convolution { mode: CROSS_CORRELATION } find_algo: CONVOLUTION_FWD"
        nhwc, vectors = "format: TENSOR_NHWC", "format: TENSOR_NCHW_VECT_C"
        self.assert_timed(self.measure_file(
            entry("bytes", fields, f"data_type: DATA_INT8 {nhwc}", nhwc)
            + entry("vectors", fields, f"data_type: DATA_INT8x4 {vectors}", vectors)), 2)

    def test_the_example_is_timed(self):
        self.assert_timed(self.measure_file(EXAMPLE.read_text()), 5)

    def test_transforms_of_every_width_are_exact(self):
        # 25 pixels and 48 channels both end in part of a tile.
        self.assert_timed(self.measure("--filter", "^cudnn-transform", shape="trans0,trans46",
                                       type="float,half,bfloat16,double"), 2 * 2 * 4)

    @unittest.skipUnless(shutil.which("compute-sanitizer"), "compute-sanitizer is not installed")
    def test_compute_sanitizer_finds_no_error_in_the_transpose(self):
        done = subprocess.run(
            ["compute-sanitizer", "--target-processes", "all", BUILD / "bin/bench-run", "--profile",
             "--variants", "tiled", "--filter", "^cudnn-transform/shape=trans(0|15)/",
             "--axis", "type=float,half,double"],
            capture_output=True, text=True, cwd=self.product.folder)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertEqual(done.stdout.count(": ok\n"), 2 * 2 * 3)
        self.assertIn("ERROR SUMMARY: 0 errors", done.stdout)

    def test_without_the_library_its_cases_are_skipped_with_the_reason(self):
        self.product.write("broken/libcudnn.so.9", "no library")
        self.product.environment["LD_LIBRARY_PATH"] = (
            f"{self.product.folder}/broken:{self.product.environment.get('LD_LIBRARY_PATH', '')}")
        rows = self.measure("--filter", "^cudnn", shape="conv0,trans0")
        self.assertEqual([bool(row["after"]) for row in rows], [False] * 6 + [True] * 2)
        for row in rows:
            self.assertIn("cannot load cuDNN", str(row["notes"]))


if __name__ == "__main__":
    unittest.main()
