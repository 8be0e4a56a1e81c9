"""What must hold of `regions` on every device. cli/test_regions.py and gpu/test_regions_cuda.py
each run all of it.

The runner holds every label against the flood fill's. These tests choose the images, and hold the
flood fill against counts that were made without it."""
import random
import tempfile

import png_writer
from product import Product, note


def draw(width, height, covers):
    return [[bool(covers(x, y)) for x in range(width)] for y in range(height)]


def noise(width, height, density):
    source = random.Random(f"{width} {height} {density}")
    return draw(width, height, lambda x, y: source.random() < density)


def spiral(side):
    """One pixel wide, as are its gaps."""
    rows = draw(side, side, lambda x, y: y == 0)
    x, y, across, down = side - 1, 0, 0, 1
    for length in range(side - 1, 0, -2):
        for _ in range(2):
            for _ in range(length):
                x, y = x + across, y + down
                rows[y][x] = True
            across, down = -down, across
    return rows


def count_regions(rows, connectivity):
    left = {(x, y) for y, row in enumerate(rows) for x, value in enumerate(row) if value}
    steps = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if connectivity == 8 or not x * y]
    count = 0
    while left:
        count, edge = count + 1, {left.pop()}
        while edge:
            edge = {(x + across, y + down) for x, y in edge for across, down in steps} & left
            left -= edge
    return count


def awkward_shapes():
    """Each with its number of regions, 4-connected and 8-connected. The larger ones cross the
    edges of every variant's tiles."""
    return {
        "dot": (draw(1, 1, lambda x, y: True), 1, 1),
        "no-dot": (draw(1, 1, lambda x, y: False), 0, 0),
        "row": (draw(1000, 1, lambda x, y: x % 100), 10, 10),
        "column": (draw(1, 1000, lambda x, y: y % 100), 10, 10),
        "empty": (draw(300, 70, lambda x, y: False), 0, 0),
        "full": (draw(545, 131, lambda x, y: True), 1, 1),
        "checkerboard": (draw(290, 67, lambda x, y: (x + y) % 2), 290 * 67 // 2, 1),
        "falling": (draw(300, 300, lambda x, y: x == y), 300, 1),
        "rising": (draw(320, 320, lambda x, y: x + y == 319), 320, 1),
        "comb": (draw(531, 70, lambda x, y: x % 2 == 0 or y == 69), 1, 1),
        "thin-spiral": ([[False] * 200 + row for row in spiral(101)], 1, 1),
    }


class RegionsCases:
    device = variants = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.product = Product(folder.name)

    def arguments(self, variants, **axes):
        words = ["--device", self.device, "--filter", "^regions", "--variants", ",".join(variants)]
        for name, values in axes.items():
            words += ["--axis", f"{name}={values}"]
        return words

    def measure(self, *args, variants=None, code=0, **axes):
        self.product.call("bench-run", *self.arguments(variants or self.variants, **axes),
                          "--rounds", 2, *args, code=code)

    def rows(self, variant, *args):
        return self.product.compare("global", variant, *args)["rows"]

    def metric(self, name, variant, *axes):
        return {tuple(row["axes"][axis] for axis in axes): row["after"]["value"]
                for row in self.rows(variant, "--metric", name)}

    def save(self, masks):
        """Gives the value of the axis `image`."""
        for name, rows in masks.items():
            self.product.write(name, png_writer.encode_mask(rows))
        return ",".join(masks)

    def assert_all_right(self, cases, *args, **axes):
        lines = self.product.call("bench-run", "--profile", *self.arguments(self.variants, **axes),
                                  *args).stdout.splitlines()
        self.assertEqual(sum(line.endswith(": ok") for line in lines), cases * len(self.variants))

    def assert_counts(self, masks, wanted):
        images = self.save(masks)
        self.assert_all_right(len(masks) * 2 * 3, image=images)
        self.measure(image=images, type="int", variants=("global", "union-find"))
        self.assertEqual(self.metric("components", "union-find", "image", "connectivity"), wanted)

    def test_awkward_shapes_are_labelled_exactly(self):
        shapes = awkward_shapes()
        self.assert_counts({name: rows for name, (rows, *_) in shapes.items()},
                           {(name, connectivity): count for name, (_, *counts) in shapes.items()
                            for connectivity, count in zip((4, 8), counts)})

    def test_noise_of_any_size_and_density_is_labelled_exactly(self):
        # Regions grow long and tangled near 0.41 when 8-connected, and near 0.59 when 4-connected.
        masks = {f"{width}x{height}-{density}": noise(width, height, density)
                 for width, height in ((2, 3), (31, 33), (33, 31), (257, 65), (523, 131), (3, 700))
                 for density in (0.1, 0.41, 0.59, 0.9)}
        self.assert_counts(masks, {(name, connectivity): count_regions(rows, connectivity)
                                   for name, rows in masks.items() for connectivity in (4, 8)})

    def test_the_generated_images_are_labelled_exactly(self):
        for seed in 1, 2:
            self.assert_all_right(4 * 2 * 3 * 5, "--seed", seed, side="1,31,33,256,301")

    def test_a_label_moves_one_tile_in_a_pass(self):
        # Along 10 tiles, and one more pass to see that nothing changes.
        self.measure(image=self.save({"line": draw(320, 1, lambda x, y: True)}), type="float",
                     connectivity=4)
        for variant in self.variants:
            self.assertEqual(self.metric("passes", variant),
                             {(): 1 if variant == "union-find" else 11})

    def test_float_labels_are_exact_up_to_their_limit(self):
        # The last pixel is a region of its own, so its index of 2^24 has to survive.
        lines = bytes(1 + 512) * 4095 + bytes(512) + b"\x05"
        self.product.write("corner", png_writer.assemble(png_writer.header(4096, 4096, depth=1),
                                                         lines))
        self.assert_all_right(1, image="corner", type="float", connectivity=4)

    def test_an_image_beyond_the_label_type_is_refused(self):
        for label_type, side, limit in ("float", 4097, 16777216), ("int", 46341, 2147483647):
            self.measure(image="text", side=side, type=label_type, connectivity=4, code=1)
            (row,) = self.rows("union-find")
            self.assertEqual(row["verdict"], "failed")
            self.assertIn(f"{label_type} labels are exact only up to {limit}", note(row, "failed"))
