"""Stands in for bench-worker: hosts the worker's library, and has a benchmark of its own."""
import sys
from ctypes import CDLL, CFUNCTYPE, RTLD_GLOBAL, c_bool, c_char_p, c_double, c_int64, c_void_p
from pathlib import Path

BENCH_SIZE = BENCH_BRIEF = BENCH_NO_DIRECTION = 0
BENCH_CUDA = 1

worker = CDLL(str(Path(__file__).with_name("libbench-worker.so")), RTLD_GLOBAL)
for function in "bench_add", "bench_variant", "bench_user_data", "bench_variant_user_data":
    getattr(worker, function).restype = c_void_p
worker.bench_int.restype = c_int64

# The user data are keys of this.
closures = {1: lambda product: 100 + product, 2: lambda n: 2 * n, 3: lambda n: 3 * n}


@CFUNCTYPE(None, c_void_p)
def prepare(address):
    c = c_void_p(address)
    if worker.bench_variant_user_data(c) or worker.bench_user_data(c) != 1:
        worker.bench_fail(c, b"prepare has the wrong user data")


@CFUNCTYPE(None, c_void_p)
def run(address):
    c = c_void_p(address)
    product = closures[worker.bench_variant_user_data(c)](worker.bench_int(c, b"n"))
    worker.bench_metric(c, b"value", b"count", BENCH_NO_DIRECTION,
                        c_double(closures[worker.bench_user_data(c)](product)))


@CFUNCTYPE(c_bool, c_void_p, c_char_p, c_void_p)
def load(module, path, key):
    if not path.endswith(b"closures.so"):
        return False
    bench = c_void_p(worker.bench_add(c_void_p(module), b"times", prepare))
    worker.bench_set_user_data(bench, c_void_p(key))
    worker.bench_axis(bench, b"n", BENCH_SIZE, None, None)
    for size in b"1K", b"5":
        worker.bench_list_case_values(bench, BENCH_BRIEF, None, c_int64(1), (c_char_p * 1)(b"n"),
                                      (c_char_p * 1)(size))
    for name, key in (b"double", 2), (b"triple", 3):
        variant = c_void_p(worker.bench_variant(bench, name, BENCH_CUDA, run))
        worker.bench_variant_set_user_data(variant, c_void_p(key))
    return True


sys.exit(worker.bench_worker_serve(load, c_void_p(1)))
