"""with_triton.py REPEATS: Triton kernels under bench_compare.compare and do_bench, as JSON."""
import json
import sys
import time
from functools import partial

import torch
import triton
import triton.language as tl
from triton.testing import do_bench

import bench_compare as bc

BLOCK, EXTRA_PERCENT = 256, 3
# Elements and steps. More work is more steps; or, with only one, more elements.
CASES = {"1.6K steps": (1 << 15, 1600), "16K steps": (1 << 15, 16000),
         "160K steps": (1 << 15, 160000), "280K steps": (1 << 15, 280000),
         "16 Mi": (16 << 20, 1), "64 Mi": (64 << 20, 1)}


@triton.jit
def churn(x, y, steps, BLOCK: tl.constexpr):
    place = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    start = tl.load(x + place)
    value = start
    for _ in range(steps):
        value = value * 0.5 + start
    tl.store(y + place, value)


def work(x: torch.Tensor, elements: int, steps: int, extra: int) -> torch.Tensor:
    """The extra elements are new: the same ones again would be cached for the next call."""
    y, blocks = torch.empty_like(x), elements // BLOCK
    launched = blocks + blocks * extra // 100 * (steps == 1)
    churn[(launched,)](x, y, steps + steps * extra // 100, BLOCK)
    return y[:elements]


def try_both(elements: int, steps: int, extra: int) -> dict:
    def inputs():
        return torch.rand(elements * (100 + EXTRA_PERCENT) // 100, device="cuda"), elements, steps

    variants = {"before": partial(work, extra=0), "after": partial(work, extra=extra)}
    start = time.perf_counter()
    (row,) = bc.compare(variants, inputs).rows
    middle, arguments = time.perf_counter(), inputs()
    quantiles = [do_bench(partial(variant, *arguments), quantiles=[0.2, 0.5, 0.8])
                 for variant in variants.values()]
    return {"extra": extra, "verdict": row["verdict"], "time": row["before"]["value"],
            "quantiles": quantiles,
            "seconds": {"ours": middle - start, "do_bench": time.perf_counter() - middle}}


def try_all() -> dict:
    return {name: [try_both(*case, extra) for extra in (0, EXTRA_PERCENT)]
            for name, case in CASES.items()}


try_all()  # which compiles the kernels, and opens the device
repeats = [try_all() for _ in range(int(sys.argv[1]))]
print(json.dumps({name: [trial for each in repeats for trial in each[name]] for name in CASES}))
