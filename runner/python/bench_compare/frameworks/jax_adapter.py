"""JAX. Its arrays cannot be written, and its stream cannot be chosen: so its functions get the very
arrays that `inputs` made, and on a GPU they are timed by the host's clock."""
from __future__ import annotations

import re
from typing import Any, Callable

import jax
import numpy

from . import numpy_adapter
from .framework import Array, Fault, Framework, Layout, Passes, Setting, dense_strides

PACKED_DTYPE = re.compile(r"u?int[124]|float[46]_.*")


def config(name: str) -> Setting:
    return Setting(lambda: getattr(jax.config, name), lambda value: jax.config.update(name, value))


def is_real(array: Array) -> bool:
    return bool(jax.numpy.issubdtype(array.dtype, jax.numpy.inexact))


def is_packed(value: Any) -> bool:
    """Whether it is an array with several elements per byte, as with int4."""
    return isinstance(value, jax.Array) and bool(PACKED_DTYPE.fullmatch(value.dtype.name))


def draw_like(output: Array) -> Array:
    """A random gradient for the output."""
    if not is_real(output):
        return numpy.zeros(output.shape, jax.dtypes.float0)
    return jax.random.normal(jax.random.key(1), output.shape).astype(output.dtype)


class Backward(Passes):
    """Both passes are compiled together, as in a training step."""

    def __init__(self, forward: Callable[[dict[str, Array]], Any]) -> None:
        super().__init__()
        self.forward, self.compiled = forward, jax.jit(self.both)
        self.incoming: Any = None

    def both(self, arguments: dict[str, Array], incoming: Any) -> tuple[Any, dict[str, Array]]:
        reals = {name: array for name, array in arguments.items() if is_real(array)}
        if not reals:
            raise Fault("with backward=True, at least one input must be a floating-point array")
        result, backward = jax.vjp(lambda given: self.forward({**arguments, **given}), reals)
        return result, backward(incoming)[0]

    def __call__(self, arguments: dict[str, Array]) -> tuple[Any, dict[str, Array]]:
        if self.incoming is None:
            shapes = jax.eval_shape(self.forward, arguments)
            self.incoming = jax.tree_util.tree_map(draw_like, shapes)
        result, gradients = self.compiled(arguments, self.incoming)
        return result, gradients


class Adapter(Framework):
    is_writable = False
    has_gradients = True
    settings = {name: config(name) for name in ("jax_enable_x64", "jax_default_matmul_precision")}

    def layout(self, value: Any) -> Layout | None:
        if not isinstance(value, jax.Array) or not isinstance(value.dtype, numpy.dtype) or \
                len(value.devices()) != 1 or is_packed(value):
            return None
        (device,), size = value.devices(), value.dtype.itemsize
        return Layout(value.dtype.name, size, value.shape, dense_strides(value.shape, size),
                      value.block_until_ready().unsafe_buffer_pointer(),
                      None if device.platform == "cpu" else device.local_hardware_id)

    def unwrap(self, value: Any) -> Any:
        parts = jax.tree_util.tree_leaves(value)
        if parts and parts[0] is not value:
            return [self.unwrap(part) for part in parts]
        return numpy.asarray(value) if is_packed(value) else value

    def allocate(self, size_bytes: int, gpu: int | None) -> tuple[Array, int]:
        device = jax.devices("cpu")[0] if gpu is None else next(
            each for each in jax.local_devices() if each.local_hardware_id == gpu)
        block = jax.device_put(numpy.zeros(size_bytes, numpy.uint8), device).block_until_ready()
        return block, block.unsafe_buffer_pointer()

    def view(self, model: Array, block: Array, start: int, layout: Layout) -> Array:
        return model

    def dense(self, array: Array, dtype: str) -> tuple[Array, Layout]:
        """It is converted on the host, where there is float64 whatever the settings."""
        layout = self.layout(array)
        if layout and layout.dtype == dtype:
            return array, layout
        made = numpy.ascontiguousarray(array, dtype)
        return made, numpy_adapter.layout_of(made)

    def current_gpu(self) -> int | None:
        device = jax.local_devices()[0]
        return None if device.platform == "cpu" else device.local_hardware_id

    def has_used_gpu(self) -> bool:
        return bool(jax.live_arrays())

    def out_of_memory(self, error: BaseException) -> str | None:
        found = re.match(r"RESOURCE_EXHAUSTED: (.*allocat.*)", str(error))
        return found[1] if found else None

    def is_consumed(self, argument: Array) -> bool:
        return bool(argument.is_deleted())

    def is_pending(self, result: Any) -> bool:
        return any(isinstance(leaf, jax.Array) for leaf in jax.tree_util.tree_leaves(result))

    def wait(self, result: Any) -> None:
        jax.block_until_ready(result)

    def with_backward(self, forward: Callable[[dict[str, Array]], Any]) -> Passes:
        return Backward(forward)
