#include "runner/devices/cuda/blocking_kernel.h"

static __device__ uint64_t nanoseconds()
{
    uint64_t now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

static __global__ void blocking_kernel(BlockingFlags *flags, uint64_t timeout_nanoseconds)
{
    uint64_t start = nanoseconds();
    while (!flags->open) {
        if (nanoseconds() - start > timeout_nanoseconds) {
            flags->timed_out = 1;
            return;
        }
    }
}

cudaError_t blocking_kernel_launch(BlockingFlags *flags, uint64_t timeout_nanoseconds,
                                   cudaStream_t stream)
{
    blocking_kernel<<<1, 1, 0, stream>>>(flags, timeout_nanoseconds);
    return cudaGetLastError();
}
