"""Labelling 2048 x 2048 images on a GPU: union-find beside the texture passes and CuPy.

All three get the same images and a ready output buffer, and are timed by the host's clock until the
GPU has finished each call."""
import statistics
import sys
import tempfile
import time
from pathlib import Path

from measure import report

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from product import Product  # noqa: E402

SIDE, CALLS = 2048, 50

try:
    import cupy
    import numpy
    from cupyx.scipy import ndimage
    from PIL import Image
except ImportError as error:
    print(f"regions: skipped, because it needs CuPy and Pillow ({error})")
    sys.exit()


def time_cupy(path: Path, connectivity: int) -> tuple[float, int]:
    """The median seconds of a call, and the number of regions."""
    image = cupy.asarray(numpy.asarray(Image.open(path)) >= 128)
    labels = cupy.empty(image.shape, cupy.int32)
    # On the host, where CuPy wants it: it would fetch one from the GPU in every call.
    structure = numpy.ones((3, 3), bool) if connectivity == 8 else None
    times = []
    for _ in range(2 * CALLS):
        start = time.perf_counter()
        count = ndimage.label(image, structure, output=labels)
        cupy.cuda.Device().synchronize()
        times.append(time.perf_counter() - start)
    return statistics.median(times[CALLS:]), int(count)


def judge(product: Product, row: dict, components: float) -> bool:
    image, connectivity = row["axes"]["image"], row["axes"]["connectivity"]
    texture, ours = row["before"]["value"], row["after"]["value"]
    peer, count = time_cupy(product.folder / f"{image}-{SIDE}.png", connectivity)
    assert count == components, f"CuPy finds {count} regions in {image}, and we {components}"
    print(f"{image}, {connectivity}-connected, {count} regions: union-find {ours * 1e6:.1f} us, "
          f"texture {texture * 1e6:.0f} us, CuPy {peer * 1e6:.0f} us")
    return all([report("times as fast as texture", texture / ours, at_least=2),
                report("times as fast as CuPy", peer / ours, at_least=2)])


def main(product: Product) -> bool:
    product.call("bench-run", "--device", "cuda", "--filter", "^regions", "--axis", f"side={SIDE}",
                 "--axis", "type=int", "--variants", "texture,union-find",
                 "--option", "save-images=.")
    times = product.compare("texture", "union-find")
    counts = product.rows("texture", "union-find", "--metric", "components")
    print(f"regions, {SIDE} x {SIDE}, int labels, on {times['after']['environment']['gpu']}, "
          f"with CuPy {cupy.__version__}")
    return all([judge(product, row, counts[row["name"]]["after"]["value"])
                for row in times["rows"]])


if __name__ == "__main__":
    if not cupy.is_available():
        print("regions: skipped, because there is no GPU")
        sys.exit()
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(not main(Product(folder)))
