"""The cudnn experiment on a GPU: the whole sweep, and five convolutions beside PyTorch."""
import importlib.util
import json
import os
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
    return all([report("seconds to check, time and store them", seconds, at_most=90),
                report("cases with both variants timed", len(timed), at_least=374),
                report(f"tiled over cudnnTransformTensor, geometric mean of {len(tiled)}",
                       statistics.geometric_mean(tiled or [float("inf")]), at_most=1)])


def run_torch(legacy: bool) -> dict:
    """PyTorch reads the switch between cuDNN's two interfaces once, so each needs a process."""
    return json.loads(subprocess.check_output(
        [sys.executable, "-B", Path(__file__).with_name("cudnn_torch.py")],
        env={**os.environ, "TORCH_CUDNN_V8_API_DISABLED": str(int(legacy))}))


def beside_torch(product: Product) -> bool:
    """Both use one copy of the library. Each searches for itself, so PyTorch's kernels are printed:
    they show where it settled on another algorithm."""
    if not importlib.util.find_spec("torch"):
        print("cudnn beside PyTorch: skipped, because PyTorch is not installed")
        return True
    legacy, graph = run_torch(legacy=True), run_torch(legacy=False)
    search_path = f"{Path(legacy['library']).parent}:{os.environ.get('LD_LIBRARY_PATH', '')}"
    product.call("bench-run", "--device", "cuda", "--filter", "|".join(legacy["seconds"]),
                 "--env", f"LD_LIBRARY_PATH={search_path}")
    comparison = product.compare("before", "after")
    print(f"cudnn beside PyTorch {legacy['version']}, {describe(comparison)}")
    met = []
    for row in comparison["rows"]:
        name, ours = row["name"], row["after"]["value"]
        theirs = legacy["seconds"][name]
        print(f"{name}: find {ours * 1e6:.1f} us, by {row['after']['attributes']['algorithm']}")
        for interface, peer in ("legacy", legacy), ("graph", graph):
            print(f"  PyTorch, {interface} interface: {peer['seconds'][name] * 1e6:.1f} us",
                  *peer["kernels"][name], sep="\n    ")
        met.append(report("find over PyTorch's legacy time", ours / theirs, at_most=1.1))
    return all(met)


if __name__ == "__main__":
    try:
        need_module()
        need_gpu()
    except unittest.SkipTest as reason:
        print(f"cudnn: skipped, because {reason}")
        sys.exit()
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(not all([whole_sweep(Product(folder)), beside_torch(Product(folder))]))
