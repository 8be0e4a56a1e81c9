// Transposes a square matrix, one element a thread. A warp reads along a row, but writes down a
// column, where each of its 32 stores touches a different cache line.
#include <bench.h>

constexpr int TILE = 32, ROWS = 8;

__global__ void transpose(int n, const float *in, float *out)
{
    size_t x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * ROWS + threadIdx.y;
    if (x < size_t(n) && y < size_t(n))
        out[x * n + y] = in[y * n + x];
}

static void run(BenchCase *c)
{
    int n = int(bench_int(c, "side"));
    dim3 blocks((n + TILE - 1) / TILE, (n + ROWS - 1) / ROWS);
    transpose<<<blocks, dim3(TILE, ROWS), 0, bench_stream(c)>>>(
        n, (const float *)bench_data(c, "in"), (float *)bench_data(c, "out"));
}

static void prepare(BenchCase *c)
{
    size_t n = bench_int(c, "side");
    bench_buffer(c, "in", BENCH_F32, n * n, BENCH_INPUT);
    bench_buffer(c, "out", BENCH_F32, n * n, BENCH_OUTPUT);
    bench_bytes(c, 2.0 * double(n * n * sizeof(float)));
}

BENCH_MODULE(module)
{
    Bench *bench = bench_add(module, "transpose", prepare);
    bench_axis(bench, "side", BENCH_SIZE, NULL, "32:4K:x2,1000");
    bench_variant(bench, "kernel", BENCH_CUDA, run);
}
