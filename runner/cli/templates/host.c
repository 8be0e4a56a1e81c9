// y = 2x + y, two ways. `bench-run saxpy.c` compares the first two variants;
// `bench-run before=old.c after=new.c` compares each variant across two files.
#include <bench.h>

// A variant does the work once.
static void forwards(BenchCase *c)
{
    size_t n = (size_t)bench_int(c, "elements");
    const float *x = bench_data(c, "x");
    float *y = bench_data(c, "y");
    for (size_t i = 0; i < n; i++)
        y[i] = 2 * x[i] + y[i];
}

static void backwards(BenchCase *c)
{
    const float *x = bench_data(c, "x");
    float *y = bench_data(c, "y");
    for (size_t i = (size_t)bench_int(c, "elements"); i-- > 0;)
        y[i] = 2 * x[i] + y[i];
}

// The right answer: a variant that gives another fails.
static void reference(BenchCase *c)
{
    const float *x = bench_data(c, "x");
    float *y = bench_data(c, "y");
    for (size_t i = 0; i < (size_t)bench_int(c, "elements"); i++)
        y[i] = 2 * x[i] + y[i];
}

// For each case. The runner allocates the buffers, and fills the inputs with random numbers.
static void prepare(BenchCase *c)
{
    size_t n = (size_t)bench_int(c, "elements");
    bench_buffer(c, "x", BENCH_F32, n, BENCH_INPUT);
    bench_buffer(c, "y", BENCH_F32, n, BENCH_INOUT);
    bench_bytes(c, 3.0 * (double)n * sizeof(float)); // read and written, for the bandwidth
}

BENCH_MODULE(module)
{
    Bench *bench = bench_add(module, "saxpy", prepare);
    bench_axis(bench, "elements", BENCH_SIZE, NULL, "4K:1M:x16"); // --axis overrides these
    bench_reference(bench, reference);
    bench_variant(bench, "forwards", BENCH_HOST, forwards);
    bench_variant(bench, "backwards", BENCH_HOST, backwards);
}
