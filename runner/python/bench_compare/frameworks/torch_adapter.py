"""PyTorch, on a GPU or on the host."""
from __future__ import annotations

import copy
import sys
from contextlib import ExitStack, contextmanager, nullcontext
from typing import Any, Callable, ContextManager, Iterator

import torch

from .._nests import leaves
from .framework import (GUARD, GUARD_BYTES, INCOMING, POISON, Array, Fault, Findings, Framework,
                        Layout, Passes, Setting, watched)

EMPTY = {"empty", "empty_like", "empty_strided", "new_empty", "new_empty_strided"}
FILLED = {f"{prefix}{name}{suffix}" for name in ("zeros", "ones", "full")
          for prefix, suffix in (("", ""), ("", "_like"), ("new_", ""))}
# A sweep has more shapes than torch.compile allows for, and beyond those it would run eagerly.
MOST_COMPILATIONS = 1 << 16
INCOMING_SEED = 0x5EED  # not the inputs', or a gradient would equal an argument


def is_plain(value: Any) -> bool:
    return (type(value) in (torch.Tensor, torch.nn.Parameter) and value.layout == torch.strided and
            value.device.type in ("cpu", "cuda") and
            not (value.is_nested or value.is_quantized))


def layout_of(tensor: Array) -> Layout:
    size = tensor.element_size()
    return Layout(str(tensor.dtype).removeprefix("torch."), size, tuple(tensor.shape),
                  tuple(stride * size for stride in tensor.stride()), tensor.data_ptr(),
                  tensor.device.index if tensor.is_cuda else None,
                  tensor.is_conj() or tensor.is_neg())


def device_of(gpu: int | None) -> str:
    return "cpu" if gpu is None else f"cuda:{gpu}"


def bytes_of(tensor: Array) -> Array:
    return torch.empty(0, dtype=torch.uint8, device=tensor.device).set_(tensor.untyped_storage())


class Watcher(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
    """Gives the listener the name, arguments and result of each call of a PyTorch function."""

    def __init__(self, listener: Callable[[str, Any, Any], None]) -> None:
        super().__init__()
        self.listener = listener

    def __torch_function__(self, function: Any, types: Any, args: Any = (),
                           kwargs: Any = None) -> Any:
        result = function(*args, **(kwargs or {}))
        if not kwargs or kwargs.get("out") is None:
            self.listener(getattr(function, "__name__", ""), args, result)
        return result


def has_compiler() -> bool:
    return "torch._dynamo" in sys.modules


def graph_leaves(outputs: list[Array]) -> list[Array]:
    """Every tensor for which a backward pass from these would compute a gradient."""
    seen, waiting = {}, [output.grad_fn for output in outputs]
    while waiting:
        node = waiting.pop()
        if node is not None and node not in seen:
            seen[node] = getattr(node, "variable", None)
            waiting += [earlier for earlier, _ in node.next_functions]
    return [tensor for tensor in seen.values() if tensor is not None]


class NonLeaf(torch.autograd.Function):  # type: ignore[misc]
    """Gives a tensor with the same memory, which autograd allows to be changed in place."""

    @staticmethod
    def forward(context: Any, leaf: Array) -> Array:
        return leaf.detach()

    @staticmethod
    def backward(context: Any, gradient: Array) -> Array:
        return gradient


class Backward(Passes):
    """Nothing is added to a parameter's .grad. The output gradients are random.

    A fused backward pass often saves memory by writing over its arguments, or over those gradients.
    It then gets copies of them, which `reset` fills again."""

    def __init__(self, forward: Callable[[dict[str, Array]], Any]) -> None:
        super().__init__()
        self.forward = forward
        self.arguments: dict[str, Array] | None = None
        self.copies: dict[str, Array] = {}  # of those that it overwrites
        self.checked: dict[str, Array] = {}
        self.wanted: list[Array] = []
        self.incoming: list[Array] = []
        self.originals: list[Array] = []  # of those, if it overwrites them
        self.is_in_place = False

    def choose_checked(self, arguments: dict[str, Array]) -> None:
        if not any(tensor.requires_grad for tensor in arguments.values()):
            for tensor in arguments.values():
                tensor.requires_grad_(tensor.is_floating_point() or tensor.is_complex())
        self.arguments, self.wanted = arguments, []
        self.checked = {name: self.copies.get(name, tensor) for name, tensor in arguments.items()
                        if tensor.requires_grad}

    def prepare(self, outputs: list[Array]) -> None:
        if not outputs:
            raise Fault("with backward=True, it must return a tensor that has a gradient")
        checked = set(self.checked.values())
        self.wanted = [*self.checked.values(),
                       *(each for each in graph_leaves(outputs) if each not in checked)]
        if [each.shape for each in self.incoming] != [each.shape for each in outputs]:
            self.incoming = [torch.empty_like(each) for each in outputs]
            self.draw_incoming()

    def draw_incoming(self) -> None:
        generator = torch.Generator(self.incoming[0].device).manual_seed(INCOMING_SEED)
        for each in self.incoming:
            each.copy_(torch.randn(each.shape, generator=generator, device=generator.device,
                                   dtype=torch.float32))
        self.originals = [each.clone() for each in self.incoming if INCOMING in self.overwritten]

    def run_forward(self) -> Any:
        """NonLeaf takes time, so only a function that needs it gets it."""
        if not self.is_in_place:
            try:
                return self.forward(self.copies)
            except RuntimeError as error:
                if "leaf Variable that requires grad" not in str(error):
                    raise
                self.is_in_place = True
        non_leaves = {leaf: NonLeaf.apply(leaf) for leaf in self.checked.values()}
        return self.forward({name: non_leaves[leaf] for name, leaf in self.checked.items()})

    def run_backward(self, outputs: list[Array]) -> dict[str, Array]:
        gradients = torch.autograd.grad(outputs, self.wanted, self.incoming, allow_unused=True)
        return dict(zip(self.checked, gradients))

    def watch_backward(self, outputs: list[Array]) -> dict[str, Array]:
        """An argument without a gradient is left as it is: what is written there is a result."""
        saved = {name: bytes_of(tensor).clone() for name, tensor in self.checked.items()}
        originals = [each.clone() for each in self.incoming]
        gradients = self.run_backward(outputs)
        altered = {name: tensor for name, tensor in self.checked.items()
                   if gradients[name] is not None and not bytes_of(tensor).equal(saved[name])}
        for name, tensor in altered.items():
            bytes_of(tensor).copy_(saved[name])
        self.copies, self.overwritten = copy.deepcopy(altered), list(altered)
        if not all(map(torch.equal, self.incoming, originals)):
            self.overwritten.append(INCOMING)
            self.draw_incoming()
        return gradients

    def __call__(self, arguments: dict[str, Array]) -> tuple[Any, dict[str, Array]]:
        if arguments is not self.arguments:
            self.choose_checked(arguments)
        with torch.enable_grad():
            result = self.run_forward()
        outputs = [leaf for _, leaf in leaves(result) if getattr(leaf, "requires_grad", False)]
        is_first = not self.incoming
        if not self.wanted:
            self.prepare(outputs)
        gradients = (self.watch_backward if is_first else self.run_backward)(outputs)
        if is_first and self.overwritten:  # its gradients may lie in what was just restored
            self.choose_checked(arguments)
            return self(arguments)
        return result, gradients

    def reset(self) -> None:
        for name, tensor in self.copies.items():
            assert self.arguments
            bytes_of(tensor).copy_(bytes_of(self.arguments[name]))
        for gradient, original in zip(self.incoming, self.originals):
            gradient.copy_(original)


class Adapter(Framework):
    has_gradients = True
    settings = {
        "fp32_precision": Setting.attribute(torch.backends, "fp32_precision"),
        "the float32 matmul precision": Setting(torch.get_float32_matmul_precision,
                                                torch.set_float32_matmul_precision),
        "the default dtype": Setting(torch.get_default_dtype, torch.set_default_dtype),
        "the grad mode": Setting(torch.is_grad_enabled, torch.set_grad_enabled),
        "the number of threads": Setting(torch.get_num_threads, torch.set_num_threads),
        "deterministic algorithms": Setting(torch.get_deterministic_debug_mode,
                                            torch.set_deterministic_debug_mode),
        **{f"mkldnn.{name}": Setting.attribute(getattr(torch.backends.mkldnn, name, None),
                                               "fp32_precision")
           for name in ("matmul", "conv", "rnn")},
        **{f"matmul.{name}": Setting.attribute(torch.backends.cuda.matmul, name) for name in (
            "fp32_precision", "allow_fp16_reduced_precision_reduction",
            "allow_bf16_reduced_precision_reduction", "allow_fp16_accumulation")},
        **{f"cudnn.{name}": Setting.attribute(torch.backends.cudnn, name)
           for name in ("enabled", "benchmark", "deterministic", "allow_tf32")},
        **{f"cudnn.{name}": Setting.attribute(getattr(torch.backends.cudnn, name, None),
                                              "fp32_precision") for name in ("conv", "rnn")},
        **{f"{name}_sdp": Setting(getattr(torch.backends.cuda, f"{name}_sdp_enabled"),
                                  getattr(torch.backends.cuda, f"enable_{name}_sdp"))
           for name in ("flash", "mem_efficient", "math", "cudnn")},
    }

    def layout(self, value: Any) -> Layout | None:
        return layout_of(value) if is_plain(value) else None

    def allocate(self, size_bytes: int, gpu: int | None) -> tuple[Array, int]:
        block = torch.empty(size_bytes, dtype=torch.uint8, device=device_of(gpu))
        return block, block.data_ptr()

    def filled(self, size_bytes: int, byte: int, gpu: int | None) -> Array:
        return torch.full((size_bytes,), byte, dtype=torch.uint8, device=device_of(gpu))

    def view(self, model: Array, block: Array, start: int, layout: Layout) -> Array:
        """Its storage holds no more than it reaches, and keeps the block alive."""
        storage = torch.as_tensor(block, device=model.device).untyped_storage()
        tensor = torch.empty(0, dtype=model.dtype, device=model.device).set_(
            storage[start:start + layout.span().stop], layout.address // layout.item_bytes,
            layout.shape, model.stride())
        if isinstance(model, torch.nn.Parameter):
            tensor = torch.nn.Parameter(tensor, requires_grad=False)
        vars(tensor).update(vars(model))  # such as what mark_dynamic has left
        return tensor.requires_grad_(model.requires_grad)

    def dense(self, array: Array, dtype: str) -> tuple[Array, Layout]:
        made = array.detach().resolve_conj().resolve_neg().to(getattr(torch, dtype)).contiguous()
        return made, layout_of(made)

    def current_gpu(self) -> int | None:
        return torch.cuda.current_device() if torch.cuda.is_available() else None

    def has_used_gpu(self) -> bool:
        return bool(torch.cuda.is_initialized())

    @contextmanager
    def in_use(self, gpu: int | None, stream: int | None) -> Iterator[None]:
        with ExitStack() as stack:
            gpus = [gpu] if gpu is not None and torch.cuda.is_available() else []
            stack.enter_context(torch.random.fork_rng(gpus))
            if gpus:
                stack.enter_context(torch.cuda.device(gpu))
                stack.enter_context(torch.cuda.stream(torch.cuda.ExternalStream(stream, gpu)))
            yield

    def seed(self, seed: int, gpu: int | None) -> None:
        torch.default_generator.manual_seed(seed)
        if gpu is not None and self.has_used_gpu():
            torch.cuda.default_generators[gpu].manual_seed(seed)

    def seed_for_loading(self, seed: int) -> None:
        torch.manual_seed(seed)

    def empty_cache(self) -> None:
        torch.cuda.empty_cache()

    def out_of_memory(self, error: BaseException) -> str | None:
        if isinstance(error, torch.cuda.OutOfMemoryError):
            return str(error).split(". GPU ")[0]  # without the allocator's statistics
        return str(error).partition("DefaultCPUAllocator: ")[2] or None

    def is_capturing(self) -> bool:
        return self.has_used_gpu() and bool(torch.cuda.is_current_stream_capturing())

    def making_inputs(self) -> ContextManager[Any]:
        def poison(name: str, args: Any, result: Any) -> None:
            if name in EMPTY and is_plain(result):
                bytes_of(result).fill_(POISON)

        return Watcher(poison)

    def compiling(self) -> ContextManager[Any]:
        if not has_compiler():
            return nullcontext()
        patch: ContextManager[Any] = torch._dynamo.config.patch(
            cache_size_limit=MOST_COMPILATIONS, accumulated_cache_size_limit=MOST_COMPILATIONS)
        return patch

    @contextmanager
    def observing(self, findings: Findings, gpu: int | None) -> Iterator[None]:
        if gpu is None or not self.has_used_gpu():
            yield
            return

        def rule_out_capture(_: object) -> None:
            findings.can_be_captured = False

        generator = torch.cuda.default_generators[gpu]
        offset, allocated = generator.get_offset(), torch.cuda.memory_allocated(gpu)
        torch.cuda.reset_peak_memory_stats(gpu)
        with watched(torch.cuda.CUDAGraph, "replay", rule_out_capture):
            yield
        findings.peak_bytes[self] = torch.cuda.max_memory_allocated(gpu) - allocated
        findings.can_be_captured &= generator.get_offset() == offset

    def call_with_guards(self, call: Callable[[], Any], findings: Findings,
                         gpu: int | None) -> None:
        """What is compiled runs eagerly, or it would be compiled again for the Watcher."""
        guarded = []

        def listen(name: str, args: Any, result: Any) -> None:
            # The allocators would keep events of the capture, which can never be queried.
            if name == "record_stream" or (gpu is not None and any(
                    is_plain(each) and each.is_cpu and each.is_pinned() for each in args)):
                findings.can_be_captured = False
            if name in EMPTY | FILLED and is_plain(result) and layout_of(result).gpu == gpu:
                storage = result.untyped_storage()
                storage.resize_(storage.nbytes() + GUARD_BYTES)
                guarded.append((result, layout_of(result),
                                bytes_of(result)[-GUARD_BYTES:].fill_(GUARD)))

        with torch.compiler.set_stance("force_eager") if has_compiler() else nullcontext():
            with Watcher(listen):
                call()
        if gpu is not None and guarded:
            torch.cuda.synchronize(gpu)
        for tensor, layout, guard in guarded:
            if layout_of(tensor) == layout and (guard != GUARD).any():  # and it was not resized
                findings.overrun = f"a {layout.dtype}{list(layout.shape)} that it allocated"

    def between_calls(self, arguments: list[Array]) -> Callable[[], None] | None:
        """A function may call backward() by itself."""
        tensors = [each for each in arguments if each.requires_grad and each.is_leaf]

        def clear_gradients() -> None:
            for tensor in tensors:
                tensor.grad = None

        return clear_gradients if tensors else None

    def with_backward(self, forward: Callable[[dict[str, Array]], Any]) -> Passes:
        return Backward(forward)
