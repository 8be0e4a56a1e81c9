"""`regions` on a GPU, and skipped without one."""
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import png_writer  # noqa: E402
from product import BUILD  # noqa: E402
from regions_cases import RegionsCases, awkward_shapes, draw  # noqa: E402
from test_cuda import setUpModule  # noqa: E402, F401


class CudaRegionsTest(RegionsCases, unittest.TestCase):
    device, variants = "cuda", ("global", "texture", "array", "union-find")

    def test_images_that_fill_the_gpu_are_labelled_exactly(self):
        # Large enough that blocks race to join trees, and that sections are added up in two steps.
        self.assert_all_right(4 * 2, side=3001, type="int")

    def test_every_way_of_reading_takes_the_hosts_number_of_passes(self):
        axes = dict(side=200, type="float")
        self.measure("--device", "host", variants=("global", "union-find"), **axes)
        wanted = self.metric("passes", "global", "image", "connectivity")
        self.measure(**axes)
        for variant in "global", "texture", "array":
            self.assertEqual(self.metric("passes", variant, "image", "connectivity"), wanted)

    def test_textures_say_when_they_read_global_memory(self):
        self.measure(image="text", side=64, type="float,double", connectivity=4)
        for variant in "texture", "array":
            self.assertEqual(["cannot fetch doubles" in " ".join(row["notes"])
                              for row in self.rows(variant)], [False, True])

    def test_an_image_beyond_the_array_limit_is_skipped(self):
        self.measure(image=self.save({"tall": draw(1, 2 ** 17, lambda x, y: y % 9),
                                      "wide": draw(2 ** 18, 1, lambda x, y: x % 9)}),
                     type="int", connectivity=4)
        for row, extent in zip(self.rows("array"), ("height of 131072", "width of 262144")):
            self.assertEqual(row["verdict"], "skipped")
            self.assertIn(f"{extent} is beyond this GPU's limit", row["notes"][0])
        self.assertEqual([row["evidence"] for row in self.rows("texture")], ["paired", "paired"])

    def test_an_image_beyond_the_linear_texture_limit_is_skipped(self):
        side = 2 ** 15 + 8  # the limit is 2^30 pixels on an H200
        self.product.write("vast", png_writer.assemble(png_writer.header(side, side, depth=1),
                                                       bytes((1 + side // 8) * side)))
        done = self.product.call("bench-run", "--profile", *self.arguments(
            ["texture"], image="vast", type="int", connectivity=4))
        if "more than is free" in done.stdout:
            self.skipTest("there is too little memory for an image that large")
        self.assertIn(f"{side * side} pixels are beyond this GPU's limit", done.stdout)

    @unittest.skipUnless(shutil.which("compute-sanitizer"), "compute-sanitizer is not installed")
    def test_compute_sanitizer_finds_no_error_and_no_leak(self):
        shapes = awkward_shapes()
        images = self.save({name: shapes[name][0] for name in ("dot", "row", "column", "comb")})
        done = subprocess.run(
            ["compute-sanitizer", "--leak-check", "full", "--target-processes", "all",
             BUILD / "bin/bench-run", "--profile",
             *self.arguments(self.variants, image=f"random,blobs,{images}", side=289)],
            capture_output=True, text=True, cwd=self.product.folder)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertEqual(done.stdout.count(": ok\n"), 6 * 2 * 3 * 4)
        self.assertIn("LEAK SUMMARY: 0 bytes leaked", done.stdout)
        self.assertIn("ERROR SUMMARY: 0 errors", done.stdout)


if __name__ == "__main__":
    unittest.main()
