"""PyTorch's time for five of the cudnn experiment's convolutions, as JSON. For cudnn_bench.py.

It searches for the algorithm, allows TF32, and is timed by events around a CUDA graph of calls,
which hides the cost of launching as the blocking kernel does."""
import json
import statistics

import torch

CALLS, REPLAYS = 16, 30
# The batch is 32. Side, channels, outputs, filter side, stride and padding; direction and layout.
CASES = {
    "conv4": (8, 448, 384, 3, 1, 1, "forward", "NCHW"),
    "conv14": (17, 1248, 192, 1, 1, 0, "forward", "NHWC"),
    "conv42": (35, 288, 384, 3, 2, 0, "forward", "NHWC"),
    "conv46": (35, 48, 64, 5, 1, 2, "backward-data", "NCHW"),
    "conv52": (73, 64, 192, 3, 1, 0, "backward-filter", "NHWC"),
}


def make_call(side, channels, outputs, filter_side, stride, pad, direction, layout):
    memory_format = torch.channels_last if layout == "NHWC" else torch.contiguous_format

    def tensor(*size):
        return torch.empty(size, device="cuda", memory_format=memory_format).uniform_(-1, 1)

    x, w = tensor(32, channels, side, side), tensor(outputs, channels, filter_side, filter_side)
    if direction == "forward":
        return lambda: torch.nn.functional.conv2d(x, w, None, stride, pad)
    dy = tensor(32, outputs, *[(side + 2 * pad - filter_side) // stride + 1] * 2)
    wanted = [direction == "backward-data", direction == "backward-filter", False]
    return lambda: torch.ops.aten.convolution_backward(
        dy, x, w, None, [stride] * 2, [pad] * 2, [1, 1], False, [0, 0], 1, wanted)


def seconds_per_call(call):
    call()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(CALLS):
            call()
    times = []
    for _ in range(REPLAYS):
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        graph.replay()
        start.record()
        graph.replay()
        stop.record()
        stop.synchronize()
        times.append(start.elapsed_time(stop) / 1e3 / CALLS)
    return statistics.median(times)


def kernels_of(call):
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        call()
        torch.cuda.synchronize()
    return [f"{event.device_time:.1f} us {event.name[:100]}" for event in profile.events()
            if event.device_type == torch.autograd.DeviceType.CUDA]


if __name__ == "__main__":
    torch.backends.cudnn.benchmark = torch.backends.cudnn.allow_tf32 = True
    calls = {f"cudnn-conv/shape={shape}/direction={case[-2]}/layout={case[-1]}/type=float":
             make_call(*case) for shape, case in CASES.items()}
    seconds = {name: seconds_per_call(call) for name, call in calls.items()}
    with open("/proc/self/maps") as maps:
        library = next(line.split()[-1] for line in maps if "/libcudnn.so" in line)
    print(json.dumps({"version": torch.__version__, "library": library, "seconds": seconds,
                      "kernels": {name: kernels_of(call) for name, call in calls.items()}}))
