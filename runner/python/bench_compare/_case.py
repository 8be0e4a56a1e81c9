"""One case of one benchmark: its arguments, and its variants' first calls."""
from __future__ import annotations

import random
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any, Callable

from . import frameworks
from ._arguments import Argument, Arguments, Call, arrays_of, make_call
from ._benchmark import Benchmark, Function
from ._returns import Expectation, Output, WithGradients, outputs_of
from .frameworks.framework import Array, Fault, Findings, Framework, Layout, Passes

# torch.compile's CUDA graphs are recorded in the second call.
WARM_UP_CALLS = 2
# Free blocks to poison per output, because a call may first allocate others of the same size.
BLOCKS_TO_FILL = 3
LARGE_BYTES = 1 << 30  # there may be room for only one block of this size


def seed_all(seed: int, gpu: int | None) -> None:
    random.seed(seed)
    for framework in frameworks.loaded():
        framework.seed(seed % (1 << 32), gpu)


def one_after_another(first: Callable[[], None], second: Callable[[], Any]) -> Any:
    first()
    return second()


def choose_differentiator(arrays: list[Argument]) -> Framework:
    for framework in [each.framework for each in arrays] or frameworks.loaded():
        if framework.has_gradients:
            return framework
    raise Fault("backward=True needs PyTorch or JAX")


class Case:
    def __init__(self, benchmark: Benchmark, axes: dict[str, Any], gpu: int | None,
                 seed: int) -> None:
        self.benchmark, self.axes, self.gpu, self.seed = benchmark, axes, gpu, seed
        call = self.draw()
        if benchmark.backward:
            choose_differentiator(arrays_of(call))  # so that its fault fails the whole case
        self.arguments = Arguments(call, gpu)
        self.expectations: list[Expectation] | None = None  # once the reference has run

    def draw(self) -> Call:
        """The same seed gives the same inputs, so that two sides' outputs can be compared."""
        seed_all(self.seed, self.gpu)
        with ExitStack() as stack:
            for framework in frameworks.loaded():
                stack.enter_context(framework.making_inputs())
            call = make_call(self.benchmark.inputs, self.axes)
        return call

    def redraw(self, seed: int) -> None:
        self.seed = seed
        self.arguments.redraw(self.draw())


class Variant:
    """A function with its case's arguments."""

    def __init__(self, case: Case, function: Function) -> None:
        self.case, self.function = case, function
        self.bound_to: Call | None = None
        self.call: Callable[[], Any] = function
        self.arrays: list[Argument] = []
        self.passes: Passes | None = None
        self.kept_outputs: list[Array] = []
        self.returned: list[tuple[Framework, Layout]] = []

    def bind(self, call: Call) -> None:
        if call is self.bound_to:
            return
        self.bound_to = call
        arrays = self.arrays = arrays_of(call)
        self.call = self.with_backward(arrays) if self.case.benchmark.backward \
            else self.plain(call, arrays)

    def reset(self) -> None:
        if self.passes:
            self.passes.reset()

    def plain(self, call: Call, arrays: list[Argument]) -> Callable[[], Any]:
        bound: Callable[[], Any] = partial(self.function, *call.args, **call.kwargs)
        for framework in frameworks.loaded():
            own = [each.array for each in arrays if each.framework is framework]
            if reset := framework.between_calls(own):
                bound = partial(one_after_another, reset, bound)
        return bound

    def with_backward(self, arrays: list[Argument]) -> Callable[[], Any]:
        framework = choose_differentiator(arrays)
        passes = self.passes = self.passes or framework.with_backward(self.forward)
        arguments = {each.name: each.array for each in arrays if each.framework is framework}
        return lambda: WithGradients(*passes(arguments))

    def forward(self, replacements: dict[str, Array]) -> Any:
        assert self.bound_to
        call = self.bound_to.with_leaves(replacements.get) if replacements else self.bound_to
        return self.function(*call.args, **call.kwargs)

    def compile(self) -> Findings:
        loaded, gpu = frameworks.loaded, self.case.gpu
        call = partial(one_after_another, self.reset, self.call)
        with ExitStack() as stack:
            for framework in loaded():
                stack.enter_context(framework.compiling())
            for _ in range(WARM_UP_CALLS):
                call()
                self.refuse_donation()
        findings = Findings()
        with ExitStack() as stack:
            for framework in loaded():
                stack.enter_context(framework.observing(findings, gpu))
            result = call()
        self.note_result(result, findings)
        del result
        for framework in loaded():
            with suppress(Exception):  # it ran without the guards, so the error is theirs
                framework.call_with_guards(call, findings, gpu)
        if self.passes:  # what is compiled has just run eagerly, and may then overwrite them
            self.passes.draw_incoming()
        if findings.overrun:
            raise Fault(f"it wrote past the end of {findings.overrun}")
        return findings

    def refuse_donation(self) -> None:
        for name, array, framework, _ in self.arrays:
            if framework.is_consumed(array):
                self.case.redraw(self.case.seed)  # for the other variants
                raise Fault(f"it donates {name}, and so cannot be called twice")

    def note_result(self, result: Any, findings: Findings) -> None:
        outputs: list[Output] = outputs_of(result)
        self.returned = [(each.framework, each.layout) for each in outputs
                         if each.framework and each.layout]
        for _, layout in self.returned:
            if layout.gpu not in (self.case.gpu, None):
                raise Fault(f"it returns an array on cuda:{layout.gpu}, which is not the device "
                            "being measured")
        findings.awaits = [each for each in frameworks.loaded() if each.is_pending(result)]
        involved = {framework for framework, _ in self.returned} | {
            buffer.framework for buffer in self.case.arguments.buffers.values()}
        findings.peak_bytes = {framework: peak for framework, peak in findings.peak_bytes.items()
                               if framework in involved}

    def keep_host_outputs(self, outputs: list[Output]) -> None:
        """Stops malloc from giving these right answers to another variant as its output memory.
        fill_free_memory cannot predict malloc well enough to prevent that."""
        self.kept_outputs = [each.value for each in outputs
                             if each.layout and each.layout.gpu is None]

    def fill_free_memory(self, byte: int) -> None:
        """It also seeds the generators, so that functions that use them alike can be compared."""
        with suppress(Exception):  # there may be no room
            blocks = [framework.filled(len(layout.span()), byte, layout.gpu)
                      for framework, layout in self.returned if framework.is_writable
                      for _ in range(BLOCKS_TO_FILL if len(layout.span()) < LARGE_BYTES else 1)]
            del blocks
        seed_all(self.case.seed, self.case.gpu)
