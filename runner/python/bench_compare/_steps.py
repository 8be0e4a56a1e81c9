"""Declares benchmarks to the worker's library, and answers its calls.

The library decides what is called when. It says whose turn it is through `enter`, so that a timed
call costs no more than one callback.
"""
from __future__ import annotations

import bisect
import gc
import platform
import random
import sys
import traceback
from contextlib import ExitStack, suppress
from typing import Any, Callable, NamedTuple

from . import _elements, _native, _nests, frameworks
from ._arguments import arrays_of, make_call
from ._benchmark import Benchmark, Skip, evaluate
from ._case import Case, Variant
from ._errors import describe_error, user_traceback
from ._native import Handle
from ._returns import Copy, choose_dtypes, expectations_of, outputs_of
from .frameworks.framework import Array, Fault, Framework, Settings

# glibc returns freed blocks to the system until a larger block, up to this size, has been freed.
# Unless one is freed first, a call's page faults would depend on what ran before it.
LARGEST_KEPT_BLOCK_BYTES = 31 << 20


class Imports:
    """The imports of a benchmark's side. With only one side, there is nothing to do."""

    def activate(self) -> None:
        pass

    def check_call(self, call: Callable[[], Any]) -> None:
        """Raises a Fault if the call runs another side's code."""


class Declared(NamedTuple):
    benchmark: Benchmark
    imports: Imports


class Owner(NamedTuple):
    """Whose steps are called. Variants are numbered from 1, and 0 means the shared steps."""
    benchmark: int
    variant: int


class Steps:
    def __init__(self, worker: Any) -> None:
        self.worker = worker
        self.declared: list[Declared] = []
        self.callbacks = {name: self.callback(name) for name in (
            "prepare", "inputs", "reference", "run", *_native.FUNCTION_STEPS)}
        self.function_steps = _native.FunctionSteps(
            *(self.callbacks[name] for name in _native.FUNCTION_STEPS))
        self.is_running = self.is_interrupted = False
        self.may_freeze = not gc.get_freeze_count()
        self.last_variant = ""
        self.errors_shown: set[str] = set()
        self.undo = ExitStack()
        self.undo.callback(random.setstate, random.getstate())
        self.frameworks_in_use: set[Framework] = set()
        self.forget_trial()
        bytes(LARGEST_KEPT_BLOCK_BYTES)  # allocated and freed

    def forget_trial(self) -> None:
        self.owner: Owner | None = None
        self.cases: dict[int, Case] = {}
        self.variants: dict[Owner, Variant] = {}
        self.settings: dict[Owner | None, Settings] = {}
        self.blocks: dict[int, Array] = {}  # that hold the buffers, by address
        self.call: Callable[[], Any] = lambda: None
        self.awaits: dict[Owner | None, list[Framework]] = {}
        self.result: Any = None  # of the last call, whoever made it
        self.copies: list[Copy] = []

    def close(self) -> None:
        """Leaves the frameworks as they were found."""
        with suppress(Exception), self.undo:  # a GPU that has faulted refuses some of it
            self.release(0)

    def declare(self, module: Handle, benchmark: Benchmark, imports: Imports) -> None:
        worker, callbacks = self.worker, self.callbacks
        bench = worker.bench_add(module, benchmark.name, callbacks["prepare"])
        worker.bench_set_user_data(bench, len(self.declared))
        self.declared.append(Declared(benchmark, imports))
        worker.bench_set_function_steps(bench, self.function_steps)
        worker.bench_inputs(bench, callbacks["inputs"])
        if benchmark.reference is not None:
            worker.bench_reference(bench, callbacks["reference"])
        for axis in benchmark.axes:
            worker.bench_axis(bench, axis.name, axis.type, None, ",".join(axis.values))
        for number, name in enumerate(benchmark.variants, 1):
            for device in _native.DEVICES:
                variant = worker.bench_variant(bench, name, device, callbacks["run"])
                worker.bench_variant_set_user_data(variant, number)

    def callback(self, name: str) -> Any:
        step = getattr(self, name)
        culprit = {"prepare": "inputs", "inputs": "inputs", "reference": "the reference"}

        def guarded(c: Handle, *arguments: Any) -> Any:
            try:
                self.is_running = True
                if self.is_interrupted:
                    raise KeyboardInterrupt
                return step(c, *arguments)
            except BaseException as error:  # none may reach the library
                self.is_running = False
                if name != "find_gpu":
                    self.report(c, error, culprit.get(name, "it"))
                return _native.NO_GPU if name == "find_gpu" else None
            finally:
                self.is_running = False

        return _native.FUNCTION_STEPS.get(name, _native.Step)(guarded)

    def report(self, c: Handle, error: BaseException, culprit: str) -> None:
        skip_reason = str(error) if isinstance(error, Skip) else frameworks.out_of_memory(error)
        if skip_reason is not None:
            self.worker.bench_skip(c, "%s", skip_reason or type(error).__name__)
            return
        reason = str(error) if isinstance(error, Fault) \
            else f"{culprit} raised {describe_error(error)}"
        self.worker.bench_fail(c, "%s", reason)
        if not isinstance(error, (Fault, KeyboardInterrupt)) and reason not in self.errors_shown \
                and not frameworks.is_capturing():
            self.errors_shown.add(reason)
            traceback.print_exception(type(error), error, user_traceback(error), file=sys.stderr)

    def axes_of(self, c: Handle, benchmark: Benchmark) -> dict[str, Any]:
        return {axis.name: axis.value(self.worker.bench_text(c, axis.name).decode())
                for axis in benchmark.axes}

    def gpu_of(self, c: Handle) -> int | None:
        gpu: int = self.worker.bench_gpu(c)
        return None if gpu == _native.NO_GPU else gpu

    def enter_new_frameworks(self, c: Handle) -> None:
        """Any step may have imported one."""
        for framework in frameworks.loaded():
            if framework not in self.frameworks_in_use:
                self.frameworks_in_use.add(framework)
                self.undo.enter_context(framework.in_use(self.gpu_of(c),
                                                         self.worker.bench_stream(c)))

    def case(self) -> Case:
        assert self.owner
        return self.cases[self.owner.benchmark]

    def variant(self, c: Handle) -> Variant:
        """The one whose turn it is, or the reference, with the present arguments."""
        def find_memory(name: str) -> tuple[Array, int]:
            address = self.worker.bench_data(c, name)
            starts = sorted(self.blocks)
            start = starts[bisect.bisect(starts, address) - 1]
            return self.blocks[start], address - start

        assert self.owner
        case = self.case()
        if self.owner not in self.variants:
            functions = case.benchmark.reference, *case.benchmark.variants.values()
            function = functions[self.owner.variant]
            assert function is not None
            self.variants[self.owner] = Variant(case, function)
        variant = self.variants[self.owner]
        variant.bind(case.arguments.viewed(find_memory))
        self.call = variant.call
        return variant

    # ---- The steps ----

    def find_gpu(self, c: Handle) -> int:
        benchmark, imports = self.declared[self.worker.bench_user_data(c)]
        imports.activate()
        try:
            arrays = arrays_of(make_call(benchmark.inputs, self.axes_of(c, benchmark)))
            gpus = [each.layout.gpu for each in arrays] or \
                [each.current_gpu() for each in frameworks.loaded() if each.has_used_gpu()]
        except Exception:  # prepare will raise it again, and report it
            gpus = [each.current_gpu() for each in frameworks.loaded()]
        return next((gpu for gpu in gpus if gpu is not None), _native.NO_GPU)

    def enter(self, c: Handle) -> None:
        """A setting that one variant changes, such as TF32, must not affect the others."""
        self.result, self.copies = None, []
        self.enter_new_frameworks(c)
        now = self.settings[self.owner] = frameworks.read_settings()
        owner = self.owner = Owner(self.worker.bench_user_data(c),
                                   self.worker.bench_variant_user_data(c))
        benchmark, imports = self.declared[owner.benchmark]
        imports.activate()
        inherited = self.settings.get(Owner(owner.benchmark, 0), self.settings[None])
        frameworks.write_settings(self.settings.get(owner, inherited), now)
        if owner.variant:
            self.last_variant = list(benchmark.variants)[owner.variant - 1]
            self.variant(c)

    def prepare(self, c: Handle) -> None:
        worker, index = self.worker, self.worker.bench_user_data(c)
        benchmark = self.declared[index].benchmark
        worker.bench_stream(c)  # keeps the case on this stream: allocators have a pool per stream
        axes = self.axes_of(c, benchmark)
        case = self.cases[index] = Case(benchmark, axes, self.gpu_of(c), worker.bench_seed(c))
        for name, buffer in case.arguments.buffers.items():
            worker.bench_argument(c, name, *_elements.as_buffer(buffer.dtype, buffer.size_bytes))
        for name, amount, declare in (("tolerance", benchmark.tolerance, worker.bench_tolerance),
                                      ("bytes", benchmark.bytes, worker.bench_bytes),
                                      ("flops", benchmark.flops, worker.bench_flops)):
            try:
                if amount is not None:
                    declare(c, evaluate(amount, axes))
            except Exception as error:
                self.report(c, error, name)

    def inputs(self, c: Handle) -> None:
        case, seed = self.case(), self.worker.bench_seed(c)
        if seed == case.seed and case.arguments.is_viewed:
            return  # the buffers still hold them
        if seed != case.seed:
            case.redraw(seed)
        for name, buffer in case.arguments.buffers.items():
            self.worker.bench_set_argument(c, name, buffer.start)

    def allocate(self, c: Handle, name: bytes, size_bytes: int) -> int | None:
        framework = self.case().arguments.buffers[name.decode()].framework
        block, address = framework.allocate(size_bytes, self.gpu_of(c))
        self.blocks[address] = block
        return address

    def reference(self, c: Handle) -> None:
        reference = self.variant(c)
        reference.fill_free_memory(0)
        reference.reset()
        self.result = reference.call()

    def compile(self, c: Handle) -> None:
        worker = self.worker
        variant = self.variant(c)
        findings = variant.compile()
        self.declared[worker.bench_user_data(c)].imports.check_call(variant.call)
        if self.may_freeze:  # a full collection of a framework's objects would look like a stall
            gc.freeze()
        self.enter_new_frameworks(c)
        self.awaits[self.owner] = findings.awaits
        if findings.awaits:
            worker.bench_sync(c, _native.SYNC_SELF)
        if not findings.can_be_captured:
            worker.bench_avoid_graphs(c)
        if variant.passes and variant.passes.overwritten:
            worker.bench_need_reset(c)
            worker.bench_note(c, "%s", "its backward pass overwrites "
                              f"{' and '.join(variant.passes.overwritten)}, so calls are timed "
                              "one at a time")
        if findings.peak_bytes:
            worker.bench_metric(c, "peak_memory", "B", _native.LOWER_IS_BETTER,
                                sum(findings.peak_bytes.values()))
        for name, text in findings.attributes.items():
            worker.bench_attribute(c, name, "%s", text)
        assert self.owner
        benchmark = self.case().benchmark
        arithmetic = benchmark.arithmetic_of(self.owner.variant, self.axes_of(c, benchmark))
        if arithmetic is not None:
            worker.bench_arithmetic(c, arithmetic)
        worker.bench_library(c, "python", "%s", platform.python_version())
        for framework in frameworks.loaded():
            worker.bench_library(c, framework.name, "%s", framework.version())

    def reset(self, c: Handle) -> None:
        assert self.owner
        self.variants[self.owner].reset()

    def fill_free_memory(self, c: Handle, byte: int) -> None:
        self.result, self.copies = None, []
        self.variant(c).fill_free_memory(byte)

    def run(self, c: Handle) -> None:
        self.result = None  # so that every call of every variant is given the same memory
        self.result = self.call()

    def await_results(self, c: Handle) -> None:
        for framework in self.awaits.get(self.owner, ()):
            framework.wait(self.result)

    def collect(self, c: Handle) -> None:
        assert self.owner
        case = self.case()
        if not case.benchmark.check:
            return
        check, outputs = case.benchmark.check, outputs_of(self.result)
        self.variants[self.owner].keep_host_outputs(outputs)
        if not self.owner.variant:
            case.expectations = expectations_of(outputs, check)
        dtypes = choose_dtypes(outputs, check, case.expectations)
        for index, (output, dtype) in enumerate(zip(outputs, dtypes)):
            if output.is_opaque():
                self.worker.bench_note(c, "%s", f"{output.name} is not checked: it is "
                                       f"an instance of {type(output.value).__name__}")
            if copy := output.copy(dtype):
                self.copies.append(copy)
                self.worker.bench_return(c, _nests.buffer_name(output.name, index), copy.type,
                                         copy.elements, copy.address, copy.precision)
        self.worker.bench_describe_results(
            c, "\n".join(output.describe(check is True) for output in outputs))

    def empty_caches(self, c: Handle) -> None:
        for framework in frameworks.loaded():
            framework.empty_cache()

    def release(self, c: Handle) -> None:
        if self.may_freeze:
            gc.unfreeze()
        with suppress(KeyError):
            frameworks.write_settings(self.settings[None], frameworks.read_settings())
        self.forget_trial()
