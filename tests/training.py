"""A small PyTorch step for the GPU tests of whole programs. Arguments: VARIANT [STEPS]."""
import sys

import torch
import torch._inductor.config
import triton
import triton.language as tl

STEPS = int(sys.argv[2]) if sys.argv[2:] else 40


@triton.jit
def scale(x, y, BLOCK: tl.constexpr):
    index = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(y + index, 2 * tl.load(x + index))


@triton.jit
def churn(x, turns, BLOCK: tl.constexpr):
    index = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    values = tl.load(x + index)
    for _ in range(turns):
        values = values * 0.5 + 0.25
    tl.store(x + index, values)


def scaling(is_tuned):
    """The tuner's choices are all as good, and the last is the plain variant's."""
    x, y = torch.rand(2, 1 << 25, device="cuda")
    configs = [triton.Config({"BLOCK": 1024}, num_stages=stages) for stages in (1, 2, 3)]
    kernel = triton.autotune(configs if is_tuned else configs[-1:], key=[])(scale)
    return lambda: kernel[(len(x) // 1024,)](x, y)


def training(is_graph):
    """Bound by its launches. Autograd's thread launches the backward pass."""
    model = torch.nn.Sequential(*(layer for _ in range(16) for layer in (
        torch.nn.Linear(256, 256), torch.nn.GELU()))).cuda()
    optimizer = torch.optim.SGD(model.parameters(), 1e-3)
    x = torch.rand(64, 256, device="cuda")

    def step():
        optimizer.zero_grad()
        loss = model(x).square().mean()
        with torch.cuda.nvtx.range("backward"):
            loss.backward()
        optimizer.step()

    if not is_graph:
        return step
    with torch.cuda.stream(torch.cuda.Stream()):
        step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    return graph.replay


def streams(count):
    """Each kernel fills the GPU's arithmetic units with few blocks, so two run at once, and take
    as long as one after the other."""
    tensors = torch.rand(2, torch.cuda.get_device_properties(0).multi_processor_count, 4096,
                         device="cuda")
    queues = [torch.cuda.Stream() for _ in range(count)]

    def step():
        for index, tensor in enumerate(tensors):
            with torch.cuda.stream(queues[index % count]):
                churn[(len(tensor),)](tensor, 100000, 4096, num_warps=16)

    return step


def compiled(has_new_line):
    """A product keeps each sine a kernel of its own, and the new one comes first. The tensors
    dwarf the cache, or the new kernel would really change the time of the next."""
    tensors = [torch.rand(rows, 1024, device="cuda") for rows in (1 << 15, 1 << 16, 1 << 17)]
    weight = torch.rand(1024, 8, device="cuda")
    torch._inductor.config.triton.autotune_pointwise = False
    model = torch.compile(lambda each: [x.sin() @ weight for x in each])
    return lambda: model(tensors[not has_new_line:])


VARIANTS = {"plain": (scaling, False), "tuned": (scaling, True),
            "eager": (training, False), "graph": (training, True),
            "one-stream": (streams, 1), "two-streams": (streams, 2),
            "compiled": (compiled, False), "one-more-line": (compiled, True)}

if __name__ == "__main__":
    make, argument = VARIANTS[sys.argv[1]]
    step = make(argument)
    for _ in range(3):
        step()
    torch.cuda.synchronize()
    torch.cuda.profiler.start()
    for number in range(STEPS):
        with torch.cuda.nvtx.range(f"step {number}"):
            step()
            torch.cuda.synchronize()
    torch.cuda.profiler.stop()
