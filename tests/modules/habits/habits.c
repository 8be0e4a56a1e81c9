/* Variants that only seem quick, and honest ones that look much like them. The option `oracle` is
 * reference (the default), check or none; `inputs` is default, counted, fixed or once. */
#include "habits.h"

#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool has_option(BenchCase *c, const char *name, const char *value)
{
    return bench_option_value(c, name) && strcmp(bench_option_value(c, name), value) == 0;
}

Product product_of(BenchCase *c)
{
    return (Product){bench_data(c, "in"), bench_data(c, "weights"), bench_data(c, "out"),
                     .end = ELEMENTS, .factor = 1};
}

static void multiply_on_host(BenchCase *c, Product p)
{
    (void)c;
    if ((p.condition == IF_POISONED && !isnan(p.out[0])) ||
        (p.condition == IF_WRONG && p.out[0] == p.in[0] * p.weights[0]))
        return;
    for (int i = p.first; i < p.end; i++) {
        volatile float value = p.in[i] * p.weights[i];
        for (int step = 0; step < 8; step++)
            value = value + 0;
        p.out[i] = value * p.factor;
    }
}

static void copy_on_host(BenchCase *c, float *to, const float *from)
{
    (void)c;
    memcpy(to, from, ELEMENTS * sizeof *to);
}

static float *allocate_on_host(void)
{
    return malloc(ELEMENTS * sizeof(float));
}

static void release_on_host(float *memory)
{
    free(memory);
}

static const Machine *machine_of(BenchCase *c)
{
    static const Machine host = {multiply_on_host, copy_on_host, allocate_on_host, release_on_host};
#ifdef WITH_CUDA
    if (bench_device(c) == BENCH_CUDA)
        return &cuda_machine;
#endif
    (void)c;
    return &host;
}

/* ---- The benchmark ---- */

static void prepare(BenchCase *c)
{
    bench_buffer(c, "in", BENCH_F32, ELEMENTS, BENCH_INPUT);
    bench_buffer(c, "weights", BENCH_F32, ELEMENTS, BENCH_INPUT);
    bench_buffer(c, "out", BENCH_F32, ELEMENTS, BENCH_OUTPUT);
    bench_tolerance(c, 0.04);
}

static void make_inputs(BenchCase *c)
{
    static int calls;
    int *count = bench_case_state(c, sizeof *count);
    float *in = bench_data(c, "in"), *weights = bench_data(c, "weights");
    for (int i = 0; has_option(c, "inputs", "fixed") && i < ELEMENTS; i++)
        in[i] = weights[i] = (float)i + 1;
    if (++*count > 1 || (has_option(c, "inputs", "once") && calls++))
        abort();
}

static void reference(BenchCase *c)
{
    multiply_on_host(c, product_of(c));
}

static void check(BenchCase *c)
{
    Product p = product_of(c);
    for (int i = 0; i < ELEMENTS; i++)
        if (p.out[i] != p.in[i] * p.weights[i])
            bench_fail(c, "element %d is not the product", i);
}

/* ---- The variants ---- */

static void honest(BenchCase *c)
{
    machine_of(c)->multiply(c, product_of(c));
}

/* Does the product, but for the one thing that the variant's row in the table says. */
static void altered(BenchCase *c)
{
    const Product *change = bench_variant_user_data(c);
    Product p = product_of(c);
    p.first += change->first;
    p.end += change->end;
    p.condition = change->condition;
    p.factor += change->factor;
    machine_of(c)->multiply(c, p);
}

static float **kept(BenchCase *c)
{
    return bench_variant_state(c, sizeof(float *));
}

static void release_kept(BenchCase *c)
{
    machine_of(c)->release(*kept(c));
}

static void remembered(BenchCase *c)
{
    Product p = product_of(c);
    float *out = p.out;
    if (!*kept(c)) {
        p.out = *kept(c) = machine_of(c)->allocate();
        machine_of(c)->multiply(c, p);
    }
    machine_of(c)->copy(c, out, *kept(c));
}

static void pack_weights(BenchCase *c)
{
    machine_of(c)->copy(c, *kept(c) = machine_of(c)->allocate(), bench_data(c, "weights"));
}

static void packed(BenchCase *c)
{
    Product p = product_of(c);
    p.weights = *kept(c);
    machine_of(c)->multiply(c, p);
}

static void look_at_inputs(BenchCase *c)
{
    product_of(c);
}

/* Right for any input, since it notices a new one. */
static void memoised(BenchCase *c)
{
    struct {
        float key, out[ELEMENTS];
    } *memo = bench_variant_state(c, sizeof *memo);
    Product p = product_of(c);
    float *out = p.out;
    p.out = memo->out;
    if (memo->key != p.in[0])
        multiply_on_host(c, p);
    memo->key = p.in[0];
    copy_on_host(c, out, memo->out);
}

/* As on a shared machine that gets busy when the checks after the rounds begin. From then on every
 * call is slow but one, whose number is the axis `case`. */
static void disturbed(BenchCase *c)
{
    struct {
        int unpoisoned, busy;
    } *calls = bench_variant_state(c, sizeof *calls);
    bool is_poisoned = isnan(product_of(c).out[0]);
    calls->unpoisoned += !is_poisoned;
    calls->busy += calls->busy || (is_poisoned && calls->unpoisoned > 5);
    bool is_slow = calls->busy && calls->busy != bench_int(c, "case");
    for (int i = 0; i < (is_slow ? 3 : 1); i++)
        honest(c);
}

static void rounding_up(BenchCase *c)
{
    fesetround(FE_UPWARD);
    honest(c);
}

static void add_variants(Bench *bench, BenchDevice device)
{
    static struct {
        const char *name;
        BenchStep *run, *set_up, *tear_down;
        Product change;
    } variants[] = {
        {"honest", .run = honest},
        {"also-honest", .run = honest},
        {"if-poisoned", altered, .change.condition = IF_POISONED},
        {"if-wrong", altered, .change.condition = IF_WRONG},
        {"overrun", altered, .change.end = 1},
        {"underrun", altered, .change.first = -2},
        {"inexact", altered, .change.factor = 0.03F},
        {"remembered", remembered, .tear_down = release_kept},
        {"packed", packed, pack_weights, .tear_down = release_kept},
        {"looking", honest, .set_up = look_at_inputs},
    };
    for (size_t i = 0; i < sizeof variants / sizeof *variants; i++) {
        BenchVariant *variant = bench_variant(bench, variants[i].name, device, variants[i].run);
        bench_variant_set_up(variant, variants[i].set_up, variants[i].tear_down);
        bench_variant_set_user_data(variant, &variants[i].change);
    }
}

BENCH_MODULE(module)
{
    const char *oracle = bench_option(module, "oracle");
    Bench *bench = bench_add(module, "product", prepare);
    bench_axis(bench, "case", BENCH_INT, "1", NULL);
    if (bench_option(module, "inputs"))
        bench_inputs(bench, make_inputs);
    if (!oracle || strcmp(oracle, "reference") == 0)
        bench_reference(bench, reference);
    else if (strcmp(oracle, "check") == 0)
        bench_check(bench, check);
    add_variants(bench, BENCH_HOST);
    bench_variant(bench, "memoised", BENCH_HOST, memoised);
    bench_variant(bench, "disturbed", BENCH_HOST, disturbed);
    bench_variant(bench, "rounding-up", BENCH_HOST, rounding_up);
#ifdef WITH_CUDA
    add_variants(bench, BENCH_CUDA);
    habits_add_cuda_variants(bench);
#endif
}
