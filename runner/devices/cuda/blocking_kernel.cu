#include "runner/devices/cuda/blocking_kernel.h"

static __device__ uint64_t nanoseconds()
{
    uint64_t now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

static __global__ void wait_at_gate(Gate *gate, uint64_t timeout_nanoseconds)
{
    uint64_t start = nanoseconds();
    while (!gate->open) {
        if (nanoseconds() - start > timeout_nanoseconds) {
            gate->timed_out = 1;
            return;
        }
    }
}

cudaError_t gate_launch(Gate *gate, uint64_t timeout_nanoseconds, cudaStream_t stream)
{
    wait_at_gate<<<1, 1, 0, stream>>>(gate, timeout_nanoseconds);
    return cudaGetLastError();
}
