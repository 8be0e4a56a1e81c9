// Transposes a square matrix through a tile of shared memory, so that a warp both reads and writes
// along a row.
#include <bench.h>

constexpr int TILE = 32, ROWS = 8;

__global__ void transpose(int n, const float *in, float *out)
{
    __shared__ float tile[TILE][TILE + 1]; // the spare column keeps a column's words in 32 banks
    size_t x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    for (int row = 0; row < TILE; row += ROWS)
        if (x < size_t(n) && y + row < size_t(n))
            tile[threadIdx.y + row][threadIdx.x] = in[(y + row) * n + x];
    __syncthreads();
    x = blockIdx.y * TILE + threadIdx.x;
    y = blockIdx.x * TILE + threadIdx.y;
    for (int row = 0; row < TILE; row += ROWS)
        if (x < size_t(n) && y + row < size_t(n))
            out[(y + row) * n + x] = tile[threadIdx.x][threadIdx.y + row];
}

static void run(BenchCase *c)
{
    int n = int(bench_int(c, "side"));
    dim3 blocks((n + TILE - 1) / TILE, (n + TILE - 1) / TILE);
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
