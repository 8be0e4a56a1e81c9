"""Eager ResNet-50 on one image, for bench-trace's GPU tests and benchmark. It needs PyTorch.

It warms up and says so. Then, for each line of input, it runs one frame, times ten more, and
prints their rate. The argument `half` lowers the precision, and `profile` runs torch.profiler."""
import contextlib
import sys
import time

import torch
import torchvision

FRAMES = 10


def frames_a_second(model, image, count):
    start = time.perf_counter()
    for _ in range(count):
        model(image)
    torch.cuda.synchronize()
    return count / (time.perf_counter() - start)


@torch.inference_mode()
def main():
    precision = torch.half if "half" in sys.argv else torch.float
    observer = torch.profiler.profile if "profile" in sys.argv else contextlib.nullcontext
    model = torchvision.models.resnet50().eval().to("cuda", precision)
    image = torch.randn(1, 3, 224, 224, device="cuda", dtype=precision)
    with observer():
        frames_a_second(model, image, 5)
    print("ready", flush=True)
    for _ in sys.stdin:
        with observer():
            frames_a_second(model, image, 1)
            rate = frames_a_second(model, image, FRAMES)
        print(rate, flush=True)


if __name__ == "__main__":
    main()
