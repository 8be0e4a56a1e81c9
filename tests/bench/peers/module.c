/* The work as a module for bench-run. */
#include "bench.h"
#include "work.h"

static void prepare(BenchCase *c)
{
    (void)c;
    work_prepare();
}

static void run_plain(BenchCase *c)
{
    work_launch((int)bench_int(c, "case"), 0, bench_stream(c));
}

static void run_extra(BenchCase *c)
{
    work_launch((int)bench_int(c, "case"), (int)bench_int(c, "extra"), bench_stream(c));
}

BENCH_MODULE(module)
{
    Bench *bench = bench_add(module, "work", prepare);
    bench_axis(bench, "case", BENCH_INT, "0:5:+1", NULL);
    bench_axis(bench, "extra", BENCH_INT, "0", NULL);
    bench_variant(bench, "plain", BENCH_CUDA, run_plain);
    bench_variant(bench, "extra", BENCH_CUDA, run_extra);
}
