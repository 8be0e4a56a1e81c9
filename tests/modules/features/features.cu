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

__global__ void spin_cycles(long long cycles)
{
    for (long long start = clock64(); clock64() - start < cycles;)
        continue;
}

__global__ void lean(float *out, int)
{
    out[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

/* An index that is not known when compiling puts the table in local memory. */
__global__ void heavy(float *out, int rounds)
{
    float table[32];
    for (int i = 0; i < 32; i++)
        table[i] = 1;
    for (int i = 0; i < rounds; i++)
        table[(i + threadIdx.x) % 32] *= table[i * 7 % 32];
    out[blockIdx.x * blockDim.x + threadIdx.x] = table[rounds % 32];
}

float *out_of(BenchCase *c)
{
    return static_cast<float *>(bench_data(c, "out"));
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

void spin_cycles_on_cuda(BenchCase *c)
{
    spin_cycles<<<1, 1, 0, bench_stream(c)>>>(bench_int(c, "cycles"));
}

void lean_on_cuda(BenchCase *c)
{
    lean<<<SHAPE_THREADS / 256, 256, 0, bench_stream(c)>>>(out_of(c), 0);
}

void heavy_on_cuda(BenchCase *c)
{
    heavy<<<SHAPE_THREADS / 32, 32, 1024, bench_stream(c)>>>(out_of(c), 200);
}

void clear_on_cuda(BenchCase *c)
{
    cudaMemsetAsync(out_of(c), 0, SHAPE_THREADS * sizeof(float), bench_stream(c));
}

void move_on_cuda(BenchCase *c)
{
    cudaMemcpyAsync(out_of(c), out_of(c) + SHAPE_THREADS / 2, SHAPE_THREADS / 2 * sizeof(float),
                    cudaMemcpyDeviceToDevice, bench_stream(c));
}
