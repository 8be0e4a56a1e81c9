/* A module that uses all that the first release's bench.h had. */
#include "bench.h"

#include <stddef.h>

static const int64_t OFFSET = 7;

static size_t count_of(BenchCase *c)
{
    return (size_t)bench_int(c, "n");
}

static void prepare(BenchCase *c)
{
    if (bench_choice(c, "mode") == 2) {
        bench_skip(c, "skipped as %s", bench_text(c, "mode"));
        return;
    }
    bench_buffer(c, "in", BENCH_I64, count_of(c), BENCH_INPUT);
    bench_buffer(c, "sum", BENCH_I64, count_of(c), BENCH_INOUT);
    bench_buffer(c, "scaled", BENCH_F32, 1, BENCH_OUTPUT);
    bench_buffer(c, "spare", BENCH_BF16, 1, BENCH_SCRATCH);
    bench_bytes(c, 24 * (double)count_of(c));
    bench_flops(c, 1);
    bench_items(c, (double)count_of(c), "sums");
    bench_tolerance(c, 0.25);
    bench_sync(c, BENCH_SYNC_NONE);
    bench_library(c, "adder", "%d.%d", 1, 2);
    *(int64_t *)bench_case_state(c, sizeof(int64_t)) = *(const int64_t *)bench_listed(c);
}

static void fill(BenchCase *c)
{
    int64_t *in = bench_data(c, "in"), *sum = bench_data(c, "sum");
    for (size_t i = 0; i < count_of(c); i++) {
        in[i] = (int64_t)(i + bench_seed(c));
        sum[i] = 100;
    }
}

static void add(BenchCase *c)
{
    const int64_t *in = bench_data(c, "in"), *offset = bench_case_state(c, sizeof *offset);
    int64_t *sum = bench_data(c, "sum");
    for (size_t i = 0; i < count_of(c); i++)
        sum[i] += in[i] + *offset;
    *(float *)bench_data(c, "scaled") = (float)bench_real(c, "scale");
}

/* It is off by less than the tolerance, and by more than the default one. */
static void add_roughly(BenchCase *c)
{
    add(c);
    *(float *)bench_data(c, "scaled") *= *(const float *)bench_variant_state(c, sizeof(float));
    bench_metric(c, "offset", "count", BENCH_HIGHER_IS_BETTER, (double)OFFSET);
}

static void set_up(BenchCase *c)
{
    *(float *)bench_variant_state(c, sizeof(float)) = 1.125F;
    bench_attribute(c, "flavour", "%s", bench_option_value(c, "flavour"));
}

static void tear_down(BenchCase *c)
{
    if (bench_device(c) == BENCH_HOST && !bench_stream(c))
        bench_note(c, "ran on the %s", "host");
}

static void check(BenchCase *c)
{
    const void *last;
    if (bench_read(c, "sum", count_of(c) - 1, 2, &last) != 1 ||
        *(const int64_t *)last != 100 + (int64_t)count_of(c) + OFFSET)
        bench_fail(c, "the last sum is wrong");
}

static bool is_padded(BenchCase *c)
{
    return bench_choice(c, "mode") == 1;
}

BENCH_MODULE(module)
{
    if (!bench_option(module, "flavour"))
        bench_refuse(module, "give a %s", "flavour");
    Bench *bench = bench_add(module, "add", prepare);
    bench_axis(bench, "n", BENCH_SIZE, "4", "4,1K");
    bench_axis(bench, "mode", BENCH_CHOICE, "plain", "plain,padded,absent");
    bench_axis(bench, "padding", BENCH_INT, NULL, "-1");
    bench_axis(bench, "scale", BENCH_REAL, NULL, "0.5");
    bench_axis(bench, "file", BENCH_TEXT, NULL, NULL);
    bench_axis_when(bench, "padding", is_padded);
    bench_list_case(bench, BENCH_BRIEF, &OFFSET, "mode", "plain", NULL);
    bench_list_case(bench, BENCH_FULL, &OFFSET, "mode", "padded", "n", "8", NULL);
    bench_list_case(bench, BENCH_FULL_NARROW, &OFFSET, "mode", "absent", "file", "a", NULL);
    bench_inputs(bench, fill);
    bench_reference(bench, add);
    bench_check(bench, check);
    bench_variant_reset(bench_variant(bench, "exact", BENCH_HOST, add), bench_restore);
    BenchVariant *rough = bench_variant(bench, "rough", BENCH_HOST, add_roughly);
    bench_variant_reset(rough, bench_restore);
    bench_variant_set_up(rough, set_up, tear_down);
    bench_variant_sync(rough, BENCH_SYNC_STREAM);
}
