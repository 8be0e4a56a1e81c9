/* A benchmark for each part of bench.h that the built-in experiments do not use. */
#include "features.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

/* ---- spin: calls that take a known time ---- */

static double microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e6 * (double)now.tv_sec + 1e-3 * (double)now.tv_nsec;
}

static void spin(BenchCase *c)
{
    for (double end = microseconds() + bench_real(c, "us"); microseconds() < end;)
        continue;
}

static void spin_twice(BenchCase *c)
{
    spin(c);
    spin(c);
}

static void add_spin(BenchModule *module)
{
    Bench *bench = bench_add(module, "spin", NULL);
    bench_axis(bench, "us", BENCH_REAL, NULL, "100");
    bench_variant(bench, "once", BENCH_HOST, spin);
    bench_variant(bench, "twice", BENCH_HOST, spin_twice);
#ifdef WITH_CUDA
    bench_variant(bench, "once", BENCH_CUDA, spin_on_cuda);
    bench_variant(bench, "twice", BENCH_CUDA, spin_twice_on_cuda);
    bench_variant(bench, "default-stream", BENCH_CUDA, spin_on_default_stream);
#endif
}

/* ---- in-place: work that goes wrong unless it is reset before every call ---- */

static void prepare_counters(BenchCase *c)
{
    bench_buffer(c, "counters", BENCH_I32, COUNTERS, BENCH_INOUT);
}

static void clear_counters(BenchCase *c)
{
    memset(bench_data(c, "counters"), 0, COUNTERS * sizeof(int32_t));
}

static void count(BenchCase *c)
{
    int32_t *counters = bench_data(c, "counters");
    for (int i = 0; i < COUNTERS; i++)
        if (counters[i]++)
            bench_fail(c, "the counters were not reset");
}

static void add_in_place(BenchModule *module)
{
    Bench *bench = bench_add(module, "in-place", prepare_counters);
    bench_inputs(bench, clear_counters);
    bench_reference(bench, count);
    bench_variant_reset(bench_variant(bench, "reset", BENCH_HOST, count), bench_restore);
    bench_variant(bench, "no-reset", BENCH_HOST, count);
#ifdef WITH_CUDA
    bench_variant_reset(bench_variant(bench, "reset", BENCH_CUDA, count_on_cuda), bench_restore);
    bench_variant(bench, "no-reset", BENCH_CUDA, count_on_cuda);
#endif
}

/* ---- sum: reads a buffer that fits in a GPU's cache ---- */

#ifdef WITH_CUDA
static void prepare_sum(BenchCase *c)
{
    bench_buffer(c, "values", BENCH_U32, (size_t)bench_int(c, "elements"), BENCH_INPUT);
    bench_buffer(c, "total", BENCH_U32, 1, BENCH_SCRATCH);
}

static void add_sum(BenchModule *module)
{
    Bench *bench = bench_add(module, "sum", prepare_sum);
    bench_axis(bench, "elements", BENCH_SIZE, NULL, "2M");
    bench_variant(bench, "plain", BENCH_CUDA, sum_on_cuda);
}

/* ---- cycles and shapes: work of which a probe must see what is known ---- */

static void prepare_shapes(BenchCase *c)
{
    bench_buffer(c, "out", BENCH_F32, SHAPE_THREADS, BENCH_SCRATCH);
}

static void add_probed(BenchModule *module)
{
    Bench *cycles = bench_add(module, "cycles", NULL);
    bench_axis(cycles, "cycles", BENCH_SIZE, NULL, "20000,200000");
    bench_variant(cycles, "once", BENCH_CUDA, spin_cycles_on_cuda);

    Bench *shapes = bench_add(module, "shapes", prepare_shapes);
    bench_variant(shapes, "lean", BENCH_CUDA, lean_on_cuda);
    bench_variant(shapes, "heavy", BENCH_CUDA, heavy_on_cuda);
    bench_variant(shapes, "memset", BENCH_CUDA, clear_on_cuda);
    bench_variant(shapes, "memcpy", BENCH_CUDA, move_on_cuda);
}
#endif

/* ---- listed: an explicit list, optional axes, state, metrics and attributes ---- */

static void prepare_listed(BenchCase *c)
{
    bench_buffer(c, "noise", BENCH_U8, 8, BENCH_INPUT);
    bench_attribute(c, "data", "%s", (const char *)bench_listed(c));
    bench_library(c, "shapes", "%d.%d", 1, 2);
    bench_flops(c, 1000);
}

static void open_state(BenchCase *c)
{
    int *opened = bench_case_state(c, sizeof *opened), *own = bench_variant_state(c, sizeof *own);
    const unsigned char *noise = bench_data(c, "noise");
    *own = ++*opened;
    bench_metric(c, "position", "count", BENCH_NO_DIRECTION, *own);
    bench_attribute(c, "address", "%p", (const void *)noise);
    bench_attribute(c, "noise", "%02x%02x%02x%02x", noise[0], noise[1], noise[2], noise[3]);
}

static void use_state(BenchCase *c)
{
    bench_metric(c, "passes", "count", BENCH_LOWER_IS_BETTER,
                 10 * *(int *)bench_variant_state(c, sizeof(int)));
}

static void close_state(BenchCase *c)
{
    printf("closed %d\n", *(int *)bench_variant_state(c, sizeof(int)));
}

static bool is_round(BenchCase *c)
{
    return strcmp(bench_text(c, "shape"), "disc") == 0;
}

static void add_listed(BenchModule *module)
{
    Bench *bench = bench_add(module, "listed", prepare_listed);
    bench_axis(bench, "shape", BENCH_CHOICE, NULL, NULL);
    bench_axis(bench, "layout", BENCH_CHOICE, "rows", "rows,columns");
    bench_axis(bench, "radius", BENCH_INT, NULL, "1,2");
    bench_axis_when(bench, "radius", is_round);
    bench_list_case(bench, BENCH_BRIEF, "four sides", "shape", "square", NULL);
    bench_list_case(bench, BENCH_FULL, "no sides", "shape", "disc", "layout", "columns", NULL);
    for (int i = 0; i < 2; i++)
        bench_variant_set_up(bench_variant(bench, i ? "second" : "first", BENCH_HOST, use_state),
                             open_state, close_state);
}

/* ---- turns: prints its variants' names in the order of their calls ---- */

static void say_a(BenchCase *c)
{
    (void)c;
    putchar('a');
}

static void say_b(BenchCase *c)
{
    (void)c;
    putchar('b');
}

static void say_reset(BenchCase *c)
{
    (void)c;
    putchar('.');
}

static void add_turns(BenchModule *module)
{
    Bench *bench = bench_add(module, "turns", NULL);
    bench_variant_reset(bench_variant(bench, "a", BENCH_HOST, say_a), say_reset);
    bench_variant(bench, "b", BENCH_HOST, say_b);
}

BENCH_MODULE(module)
{
    add_spin(module);
    add_in_place(module);
    add_listed(module);
    add_turns(module);
#ifdef WITH_CUDA
    add_sum(module);
    add_probed(module);
#endif
}
