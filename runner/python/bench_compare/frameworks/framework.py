"""What the package needs of a framework. A method that is not overridden does nothing."""
from __future__ import annotations

import sys
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any, Callable, ContextManager, Iterator, NamedTuple

Array = Any
Settings = dict[str, Any]

INCOMING = "the output gradients"
POISON = 0xFF
GUARD_BYTES, GUARD = 4096, 0x81
HOST_ALIGNMENT = 64


class Fault(Exception):
    """Fails a variant, for the reason that is its message."""


class Layout(NamedTuple):
    dtype: str  # as NumPy names it
    item_bytes: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in bytes
    address: int
    gpu: int | None
    is_lazy: bool = False  # its elements are yet to be conjugated or negated

    def span(self) -> range:
        """The addresses from its lowest byte to its highest."""
        if 0 in self.shape:
            return range(0)
        reaches = [(size - 1) * stride for size, stride in zip(self.shape, self.strides)]
        return range(self.address + sum(min(reach, 0) for reach in reaches),
                     self.address + sum(max(reach, 0) for reach in reaches) + self.item_bytes)

    def element_strides(self) -> tuple[int, ...]:
        """A dimension of size 1 has no meaningful stride, and gets 0."""
        return tuple(stride // self.item_bytes if size > 1 else 0
                     for size, stride in zip(self.shape, self.strides))

    def is_contiguous(self) -> bool:
        dense = self._replace(strides=dense_strides(self.shape, self.item_bytes))
        return not self.span() or self.element_strides() == dense.element_strides()


def dense_strides(shape: tuple[int, ...], item_bytes: int) -> tuple[int, ...]:
    strides = [item_bytes]
    for size in reversed(shape):
        strides.insert(0, strides[0] * size)
    return tuple(strides[1:])


class Setting(NamedTuple):
    read: Callable[[], Any]
    write: Callable[[Any], object]

    @staticmethod
    def attribute(owner: Any, name: str) -> Setting:
        return Setting(lambda: getattr(owner, name), lambda value: setattr(owner, name, value))


@dataclass
class Findings:
    """What a variant's first calls have shown."""
    attributes: dict[str, str] = field(default_factory=dict)
    peak_bytes: dict[Framework, int] = field(default_factory=dict)  # allocated during one call
    can_be_captured: bool = True
    awaits: list[Framework] = field(default_factory=list)
    overrun: str | None = None  # the allocation that it wrote past


class Passes:
    """Forward and backward."""

    def __init__(self) -> None:
        self.overwritten: list[str] = []  # by the first backward pass: arguments, or INCOMING

    def __call__(self, arguments: dict[str, Array]) -> tuple[Any, dict[str, Array]]:
        """Takes the arrays by name, and gives the outputs and the gradients."""
        raise NotImplementedError

    def reset(self) -> None:
        """Restores what a call overwrites."""

    def draw_incoming(self) -> None:
        """Gives the output gradients their values again."""


@contextmanager
def replaced(owner: Any, name: str, value: Any) -> Iterator[None]:
    original = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, original)


def watched(owner: type, method: str, after: Callable[[Any], None]) -> ContextManager[None]:
    """Calls `after` with the object, after each call of the method."""
    original = getattr(owner, method)

    def watcher(self: Any, *args: Any, **kwargs: Any) -> Any:
        result = original(self, *args, **kwargs)
        after(self)
        return result

    return replaced(owner, method, watcher)


class Framework:
    """`gpu` is the index of the case's GPU, or None on the host."""
    is_writable = True  # its arrays can be changed, and be views of given memory
    has_gradients = False
    settings: dict[str, Setting] = {}  # of the process, which a variant might change

    def __init__(self, name: str) -> None:
        self.name = name

    def version(self) -> str:
        return str(sys.modules[self.name].__version__)

    # ---- Arrays ----

    def layout(self, value: Any) -> Layout | None:
        """Only of a plain array. A subclass may compute its elements when they are asked for."""
        return None

    def unwrap(self, value: Any) -> Any:
        """A result as arrays, if it is a scalar or a container of the framework's own."""
        return value

    def allocate(self, size_bytes: int, gpu: int | None) -> tuple[Array, int]:
        """An aligned block of bytes, and its address."""
        raise NotImplementedError

    def filled(self, size_bytes: int, byte: int, gpu: int | None) -> Array:
        """A filled block from the allocator that a function's outputs come from."""
        raise NotImplementedError

    def view(self, model: Array, block: Array, start: int, layout: Layout) -> Array:
        """An array like `model` in the block, which may be another framework's. The layout's
        address counts from `start`."""
        raise NotImplementedError

    def dense(self, array: Array, dtype: str) -> tuple[Array, Layout]:
        """Its elements in order and in that type, on any device."""
        raise NotImplementedError

    # ---- The process ----

    def current_gpu(self) -> int | None:
        return None

    def has_used_gpu(self) -> bool:
        return False

    def in_use(self, gpu: int | None, stream: int | None) -> ContextManager[Any]:
        """Makes that stream current, and afterwards restores the random generators."""
        return nullcontext()

    def seed(self, seed: int, gpu: int | None) -> None:
        pass

    def seed_for_loading(self, seed: int) -> None:
        """Seeds before a file loads, so that what it creates is the same on every side."""

    def empty_cache(self) -> None:
        pass

    def out_of_memory(self, error: BaseException) -> str | None:
        """A short message, if the error is what this framework raises instead of MemoryError."""
        return None

    def is_capturing(self) -> bool:
        return False

    # ---- Calls ----

    def making_inputs(self) -> ContextManager[Any]:
        """Makes the inputs depend on the seed alone."""
        return nullcontext()

    def compiling(self) -> ContextManager[Any]:
        return nullcontext()

    def observing(self, findings: Findings, gpu: int | None) -> ContextManager[Any]:
        """Around one call, which it must not alter."""
        return nullcontext()

    def call_with_guards(self, call: Callable[[], Any], findings: Findings,
                         gpu: int | None) -> None:
        """Makes a call in which what is allocated is followed by guard bytes."""

    def between_calls(self, arguments: list[Array]) -> Callable[[], None] | None:
        """A function that resets what a call leaves on the arguments, such as .grad; or None."""
        return None

    def is_consumed(self, argument: Array) -> bool:
        return False

    def is_pending(self, result: Any) -> bool:
        """Whether the result needs `wait`, because a wait for the device may not cover it."""
        return False

    def wait(self, result: Any) -> None:
        pass

    def with_backward(self, forward: Callable[[dict[str, Array]], Any]) -> Passes:
        """`forward` takes any arguments that are to be replaced."""
        raise NotImplementedError
