// y = 2x + y, two ways. `bench-run saxpy.cu` compares the first two variants;
// `bench-run before=old.cu after=new.cu` compares each variant across two files.
#include <bench.h>

__global__ void saxpy(size_t n, const float *x, float *y)
{
    size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = 2 * x[i] + y[i];
}

// A variant queues one call on the runner's stream, and does not wait for it.
template <unsigned THREADS> static void run(BenchCase *c)
{
    size_t n = bench_int(c, "elements");
    unsigned blocks = unsigned((n + THREADS - 1) / THREADS);
    saxpy<<<blocks, THREADS, 0, bench_stream(c)>>>(n, (const float *)bench_data(c, "x"),
                                                   (float *)bench_data(c, "y"));
}

// For each case. The runner allocates the buffers, and fills the inputs with random numbers.
static void prepare(BenchCase *c)
{
    size_t n = bench_int(c, "elements");
    bench_buffer(c, "x", BENCH_F32, n, BENCH_INPUT);
    bench_buffer(c, "y", BENCH_F32, n, BENCH_INOUT);
    bench_bytes(c, 3.0 * double(n * sizeof(float))); // read and written, for the bandwidth
}

// The right answer, on the CPU. A variant that gives another fails.
static void reference(BenchCase *c)
{
    size_t n = bench_int(c, "elements");
    const float *x = (const float *)bench_data(c, "x");
    float *y = (float *)bench_data(c, "y");
    for (size_t i = 0; i < n; i++)
        y[i] = 2 * x[i] + y[i];
}

BENCH_MODULE(module)
{
    Bench *bench = bench_add(module, "saxpy", prepare);
    bench_axis(bench, "elements", BENCH_SIZE, NULL, "4K:16M:x8"); // --axis overrides these
    bench_reference(bench, reference);
    bench_variant(bench, "small-blocks", BENCH_CUDA, run<64>);
    bench_variant(bench, "large-blocks", BENCH_CUDA, run<256>);
}
