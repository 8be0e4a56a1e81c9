// y = 2x + y, two ways. `bench-run saxpy.cu` compares the first two variants;
// `bench-run --git main...HEAD saxpy.cu` compares each variant across two commits.
#include <bench.hpp>

__global__ void saxpy(size_t n, const float *x, float *y)
{
    size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
    if (i < n)
        y[i] = 2 * x[i] + y[i];
}

BENCH_MODULE(module)
{
    bench::Benchmark b(module, "saxpy");
    auto n = b.sizes("elements", "4K:16M:x8"); // --axis overrides these
    auto x = b.input<float>("x", n);           // filled with random numbers
    auto y = b.inout<float>("y", n);           // checked against the first variant's
    b.traffic(x, y);                           // for the bandwidth
    for (unsigned threads : {64, 256})
        b.cuda("block-" + std::to_string(threads), [=](cudaStream_t stream) {
            saxpy<<<unsigned((n + threads - 1) / threads), threads, 0, stream>>>(n, x, y);
        });
}
