#include "features.h"

namespace
{

__device__ unsigned long long nanoseconds()
{
    unsigned long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

__global__ void spin(unsigned long long duration)
{
    for (unsigned long long start = nanoseconds(); nanoseconds() - start < duration;)
        continue;
}

void launch_spin(BenchCase *c, double times, cudaStream_t stream)
{
    spin<<<1, 1, 0, stream>>>(static_cast<unsigned long long>(times * 1e3 * bench_real(c, "us")));
}

__global__ void count(int32_t *counters)
{
    if (counters[threadIdx.x]++)
        __trap();
}

__global__ void sum(const uint4 *values, size_t count, uint32_t *total)
{
    size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    uint4 four = i < count ? values[i] : uint4{};
    if (four.x + four.y + four.z + four.w > 1020) /* never, but the compiler cannot know */
        *total = 1;
}

} // namespace

void spin_on_cuda(BenchCase *c)
{
    launch_spin(c, 1, bench_stream(c));
}

void spin_twice_on_cuda(BenchCase *c)
{
    launch_spin(c, 2, bench_stream(c));
}

void spin_on_default_stream(BenchCase *c)
{
    launch_spin(c, 1, nullptr);
}

void count_on_cuda(BenchCase *c)
{
    count<<<1, COUNTERS, 0, bench_stream(c)>>>(static_cast<int32_t *>(bench_data(c, "counters")));
}

void sum_on_cuda(BenchCase *c)
{
    size_t count = static_cast<size_t>(bench_int(c, "elements")) / 4;
    sum<<<static_cast<unsigned>(count / 1024 + 1), 1024, 0, bench_stream(c)>>>(
        static_cast<const uint4 *>(bench_data(c, "values")), count,
        static_cast<uint32_t *>(bench_data(c, "total")));
}
