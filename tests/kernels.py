"""Tiny benchmarks for tests to compile. Each tells whose code ran through the metric `value`."""

QUICK = "--device", "host", "--rounds", 8


def kernel(value=0, prelude="", output=1, sizes="1", prepare="", reference=False, spin_us=0):
    """Source that is both C and C++."""
    return f"""
#include <bench.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
{prelude}
static double now(void)
{{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return 1e6 * t.tv_sec + 1e-3 * t.tv_nsec;
}}
static void answer(BenchCase *c) {{ *(int *)bench_data(c, "out") = {output}; }}
static void run(BenchCase *c)
{{
    for (double end = now() + {spin_us}; now() < end;) {{}}
    answer(c);
    bench_metric(c, "value", "count", BENCH_NO_DIRECTION, {value});
}}
static void prepare(BenchCase *c)
{{
    bench_buffer(c, "out", BENCH_I32, 1, BENCH_OUTPUT);
    {prepare}
}}
BENCH_MODULE(module)
{{
    Bench *bench = bench_add(module, "k", prepare);
    bench_axis(bench, "n", BENCH_SIZE, NULL, "{sizes}");
    bench_reference(bench, {"answer" if reference else "NULL"});
    bench_variant(bench, "v", BENCH_HOST, run);
}}
"""


def side_values(product):
    (row,) = product.compare("--metric", "value", "before", "after")["rows"]
    return row["before"]["value"], row["after"]["value"]
