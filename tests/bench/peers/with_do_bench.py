"""with_do_bench.py LIBRARY CASES EXTRA...: the work under Triton's do_bench, printed as JSON."""
import ctypes
import json
import sys
import time

import torch
from triton.testing import do_bench

work = ctypes.CDLL(sys.argv[1])
work.work_prepare()
stream = ctypes.c_void_p(torch.cuda.current_stream().cuda_stream)


def measure(extra: int) -> dict:
    start = time.perf_counter()
    cases = [do_bench(lambda: work.work_launch(index, extra, stream), quantiles=[0.2, 0.5, 0.8])
             for index in range(int(sys.argv[2]))]
    return {"quantiles": cases, "seconds": time.perf_counter() - start}


measure(0)  # a process's first calls also set up PyTorch, and find the GPU's clocks idle
print(json.dumps([measure(int(extra)) for extra in sys.argv[3:]]))
