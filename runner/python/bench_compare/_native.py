"""The worker's library through ctypes: bench.h, functions.h and worker.h, as far as is needed."""
from __future__ import annotations

import ctypes
from ctypes import CFUNCTYPE, c_bool, c_char_p, c_double, c_int, c_size_t, c_void_p
from enum import IntEnum
from functools import lru_cache
from typing import Any

from ._home import LIBRARY

Handle = int  # of a module, a benchmark, a variant or a case

AxisType = IntEnum("AxisType", "SIZE INT REAL CHOICE TEXT", start=0)
Type = IntEnum("Type", "U8 I8 U16 I16 U32 I32 U64 I64 F16 BF16 F32 F64", start=0)
ARITHMETIC = ("fp64", "fp32", "fp16", "tensor_fp64", "tensor_tf32", "tensor_fp16", "tensor_bf16",
              "tensor_fp8")
DEVICES = 0, 1
SYNC_SELF = 3
LOWER_IS_BETTER = 1
NO_GPU = -1

Step = CFUNCTYPE(None, c_void_p)
Loader = CFUNCTYPE(c_bool, c_void_p, c_char_p, c_void_p)
FUNCTION_STEPS = {
    "find_gpu": CFUNCTYPE(c_int, c_void_p),
    "enter": Step,
    "allocate": CFUNCTYPE(c_void_p, c_void_p, c_char_p, c_size_t),
    "compile": Step,
    "reset": Step,
    "fill_free_memory": CFUNCTYPE(None, c_void_p, c_int),
    "await_results": Step,
    "collect": Step,
    "empty_caches": Step,
    "release": Step,
}


class FunctionSteps(ctypes.Structure):
    _fields_ = list(FUNCTION_STEPS.items())


class Text:
    """Passes a str as a C string."""

    @staticmethod
    def from_param(text: str | None) -> c_char_p:
        return c_char_p(None if text is None else text.encode(errors="backslashreplace"))


# The result, and the arguments after the handle. Those with a format are given "%s" and a text.
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "add": (c_void_p, Text, Step),
    "argument": (None, Text, c_int, c_size_t),
    "arithmetic": (None, c_int),
    "attribute": (None, Text, Text, Text),
    "avoid_graphs": (None,),
    "axis": (None, Text, c_int, Text, Text),
    "build_index": (c_size_t,),
    "bytes": (None, c_double),
    "data": (c_void_p, Text),
    "describe_results": (None, Text),
    "fail": (None, Text, Text),
    "flops": (None, c_double),
    "gpu": (c_int,),
    "inputs": (None, Step),
    "keep_apart": (None, Text),
    "library": (None, Text, Text, Text),
    "metric": (None, Text, Text, c_int, c_double),
    "need_reset": (None,),
    "note": (None, Text, Text),
    "reference": (None, Step),
    "refuse": (None, Text, Text),
    "return": (None, Text, c_int, c_size_t, c_void_p, c_int),
    "seed": (ctypes.c_uint64,),
    "set_argument": (None, Text, c_void_p),
    "set_function_steps": (None, ctypes.POINTER(FunctionSteps)),
    "set_user_data": (None, c_size_t),
    "skip": (None, Text, Text),
    "stream": (c_void_p,),
    "sync": (None, c_int),
    "text": (c_char_p, Text),
    "tolerance": (None, c_double),
    "user_data": (c_size_t,),
    "variant": (c_void_p, Text, c_int, Step),
    "variant_set_user_data": (None, c_size_t),
    "variant_user_data": (c_size_t,),
}


@lru_cache(maxsize=None)
def library(mode: int = ctypes.RTLD_LOCAL) -> Any:
    worker = ctypes.CDLL(str(LIBRARY), mode)
    for name, (result, *arguments) in SIGNATURES.items():
        function = getattr(worker, f"bench_{name}")
        function.restype, function.argtypes = result, [c_void_p, *arguments]
    return worker
