#include "hold.h"

namespace
{

__device__ uint64_t now()
{
    uint64_t nanoseconds;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
    return nanoseconds;
}

__global__ void hold(uint64_t nanoseconds)
{
    for (uint64_t start = now(); now() - start < nanoseconds;) {
    }
}

} // namespace

void hold_launch(uint64_t nanoseconds, cudaStream_t stream)
{
    hold<<<1, 1, 0, stream>>>(nanoseconds);
}
