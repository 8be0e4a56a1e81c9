"""The cudnn experiment on a GPU: the full sweep, and five convolutions beside PyTorch."""
import importlib.util
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

from measure import report

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from cudnn_cases import need_module  # noqa: E402
from product import Product, need_gpu  # noqa: E402

MOST_PERCENT_APART = 10


def describe(comparison: dict) -> str:
    environment = comparison["after"]["environment"]
    return f"on {environment['gpu']}, with cuDNN {environment.get('cudnn_version')}"


def whole_sweep(product: Product) -> bool:
    start = time.perf_counter()
    product.call("bench-run", "--device", "cuda", "--full", "--filter", "^cudnn", timeout=900)
    seconds = time.perf_counter() - start
    comparison = product.compare("before", "after")
    timed = [row for row in comparison["rows"] if row["ratio"]]
    tiled = [row["ratio"] for row in timed if row["benchmark"] == "cudnn-transform"]
    print(f"cudnn, {len(comparison['rows'])} cases, none failed, {describe(comparison)}")
    return all([report("seconds to check, time and store them", seconds, at_most=45),
                report("cases with both variants timed", len(timed), at_least=374),
                report(f"tiled over cudnnTransformTensor, geometric mean of {len(tiled)}",
                       statistics.geometric_mean(tiled or [float("inf")]), at_most=1)])


def run_torch(legacy: bool) -> dict:
    """PyTorch reads the switch between cuDNN's two interfaces once, so each needs a process."""
    return json.loads(subprocess.check_output(
        [sys.executable, "-B", Path(__file__).with_name("cudnn_torch.py")],
        env={**os.environ, "TORCH_CUDNN_V8_API_DISABLED": str(int(legacy))}))


def family(*names: str) -> str:
    """Of an algorithm, by its own name or those of its kernels."""
    text = " ".join(names).lower()
    return next((word for word in ("winograd", "fft") if word in text), "direct")


def is_same_work(algorithm: str, own: list[str], theirs: list[str]) -> bool:
    """The same family of algorithm, unless the kernels show that only one side used TF32."""
    arithmetic_differs = own and ("tf32" in " ".join(own)) != ("tf32" in " ".join(theirs))
    return family(algorithm) == family(*theirs) and not arithmetic_differs


def hold_against_torch(row: dict, legacy: dict, graph: dict) -> bool:
    """Shows what each side ran wherever they are over 10% apart. The same work on the same
    interface must not be."""
    name, ours, attributes = row["name"], row["after"]["value"], row["after"]["attributes"]
    own = [text[:100] for key, text in attributes.items() if re.fullmatch(r"kernel\.\d+", key)]
    print(f"{name}: find {ours * 1e6:.1f} us")
    met = True
    for interface, peer in ("legacy", legacy), ("graph", graph):
        theirs, kernels = peer["seconds"][name], peer["kernels"][name]
        percent = 100 * (ours / theirs - 1)
        print(f"  {percent:+.0f}% against {theirs * 1e6:.1f} us on PyTorch's {interface} interface")
        if abs(percent) > MOST_PERCENT_APART:
            print(f"    find ran {attributes['algorithm']}", *(own or row["notes"]), sep="\n      ")
            print("    PyTorch ran", *kernels, sep="\n      ")
        if peer is legacy and is_same_work(attributes["algorithm"], own, kernels):
            met = report("percent apart, for the same work", abs(percent),
                         at_most=MOST_PERCENT_APART)
    return met


def beside_torch(product: Product) -> bool:
    """Both use one copy of the library, and each searches for its own algorithm."""
    if not importlib.util.find_spec("torch"):
        print("cudnn beside PyTorch: skipped, because PyTorch is not installed")
        return True
    legacy, graph = run_torch(legacy=True), run_torch(legacy=False)
    folders = str(Path(legacy["library"]).parent), os.environ.get("LD_LIBRARY_PATH")
    product.call("bench-run", "--device", "cuda", "--filter", "|".join(legacy["seconds"]),
                 "--explain", "--env", "LD_LIBRARY_PATH=" + ":".join(filter(None, folders)))
    comparison = product.compare("before", "after")
    print(f"cudnn beside PyTorch {legacy['version']}, {describe(comparison)}")
    timed = [row for row in comparison["rows"] if row["after"]]
    return all([report("convolutions timed", len(timed), at_least=len(legacy["seconds"])),
                *(hold_against_torch(row, legacy, graph) for row in timed)])


if __name__ == "__main__":
    try:
        need_module()
        need_gpu()
    except unittest.SkipTest as reason:
        print(f"cudnn: skipped, because {reason}")
        sys.exit()
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(not all([whole_sweep(Product(folder)), beside_torch(Product(folder))]))
