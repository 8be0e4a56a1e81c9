/* A sweep that can be interrupted. Its bytes are part of the recorded jobs' fingerprints. */
#include <bench.h>

#include <unistd.h>

static void prepare(BenchCase *c)
{
    while (bench_int(c, "n") == 4 && truncate("hold-4", 1) == 0)
        usleep(1000);
}

static void run(BenchCase *c)
{
    bench_metric(c, "value", "count", BENCH_NO_DIRECTION, bench_real(c, "n"));
}

BENCH_MODULE(module)
{
    Bench *bench = bench_add(module, "k", prepare);
    bench_axis(bench, "n", BENCH_SIZE, NULL, "1,2,3,4");
    bench_variant(bench, "old", BENCH_HOST, run);
    bench_variant(bench, "new", BENCH_HOST, run);
}
