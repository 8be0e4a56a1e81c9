/* A module that uses what this release added to bench.h. Its check fails if any of that changes. */
#include "bench.h"

#include <math.h>
#include <stddef.h>

enum { COUNT = 256 };

typedef struct {
    uint32_t key;
    float weights[2];
} Entry;

static int shared_factor = 3, own_factor = 5;

static void prepare(BenchCase *c)
{
    static const BenchField fields[] = {{"key", BENCH_U32, offsetof(Entry, key), 1},
                                        {"weights", BENCH_F32, offsetof(Entry, weights), 2}};
    bench_buffer_of_structs(c, "entries", (BenchStruct){sizeof(Entry), fields, 2}, COUNT,
                            BENCH_INPUT);
    bench_random_indices(c, "entries.key", 10);
    bench_random_uniform(c, "entries.weights", 4, 5);
    bench_buffer(c, "normal", BENCH_F64, COUNT, BENCH_INPUT);
    bench_random_normal(c, "normal", 100, 1);
    bench_buffer(c, "unique", BENCH_U8, COUNT, BENCH_INPUT);
    bench_random_unique(c, "unique");
    bench_buffer(c, "e4m3", BENCH_F8_E4M3, COUNT, BENCH_INPUT);
    bench_random_full_range(c, "e4m3");
    bench_buffer(c, "e5m2", BENCH_F8_E5M2, COUNT, BENCH_INPUT);
    bench_buffer(c, "flags", BENCH_BOOL, COUNT, BENCH_INPUT);
    bench_buffer(c, "product", BENCH_I32, 1, BENCH_OUTPUT);
    bench_flops(c, 1);
    bench_arithmetic(c, BENCH_TENSOR_FP8);
}

static void multiply(BenchCase *c)
{
    *(int32_t *)bench_data(c, "product") =
        *(int *)bench_user_data(c) * *(int *)bench_variant_user_data(c);
}

static void check(BenchCase *c)
{
    const Entry *entries = bench_data(c, "entries");
    const double *normal = bench_data(c, "normal");
    const uint8_t *unique = bench_data(c, "unique"), *flags = bench_data(c, "flags");
    bool seen[COUNT] = {0};
    for (size_t i = 0; i < COUNT; i++) {
        if (entries[i].key >= 10 || floorf(entries[i].weights[1]) != 4 ||
            fabs(normal[i] - 100) > 10 || seen[unique[i]] || flags[i] > 1)
            bench_fail(c, "the inputs at %zu are not as declared", i);
        seen[unique[i]] = true;
    }
    if (*(const int32_t *)bench_data(c, "product") != 15)
        bench_fail(c, "the user data is wrong");
    bench_note(c, "checked on %s inputs", bench_inputs_are_timed(c) ? "timed" : "fresh");
}

BENCH_MODULE(module)
{
    Bench *bench = bench_add(module, "additions", prepare);
    bench_axis(bench, "n", BENCH_INT, NULL, "1");
    bench_list_case_values(bench, BENCH_BRIEF, NULL, 1, (const char *[]){"n"},
                           (const char *[]){"7"});
    bench_set_user_data(bench, &shared_factor);
    bench_check(bench, check);
    bench_variant_set_user_data(bench_variant(bench, "multiply", BENCH_HOST, multiply),
                                &own_factor);
    bench_variant_skip(bench, "absent", BENCH_HOST, "it was not built");
}
