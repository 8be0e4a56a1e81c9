/* Deliberately bad variants. The option `oracle` is reference (the default), check or none; `die`
 * names a shared step that should crash. */
#include "faults.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_bad_case(BenchCase *c)
{
    return bench_int(c, "n") == BAD_CASE;
}

static bool is_word(const char *text, const char *word)
{
    return text && strcmp(text, word) == 0;
}

static bool dies_in(BenchCase *c, const char *step)
{
    return is_bad_case(c) && is_word(bench_option_value(c, "die"), step);
}

static void prepare(BenchCase *c)
{
    if (dies_in(c, "prepare"))
        raise(SIGSEGV);
    bench_buffer(c, "in", BENCH_F32, ELEMENTS, BENCH_INPUT);
    bench_buffer(c, "out", BENCH_F32, ELEMENTS, BENCH_OUTPUT);
    if (is_bad_case(c) && bench_text(c, "scratch"))
        bench_buffer(c, "scratch", BENCH_U8, (size_t)bench_int(c, "scratch"), BENCH_SCRATCH);
}

static float *add_one(BenchCase *c, size_t count)
{
    const float *in = bench_data(c, "in");
    float *out = bench_data(c, "out");
    for (size_t i = 0; i < count; i++)
        out[i] = in[i] + 1;
    return out;
}

static void good(BenchCase *c)
{
    add_one(c, ELEMENTS);
}

static void reference(BenchCase *c)
{
    if (dies_in(c, "reference"))
        *(float *)bench_data(c, "in") = 0;
    good(c);
}

static void check(BenchCase *c)
{
    const float *in = bench_data(c, "in"), *out = bench_data(c, "out");
    for (int i = 0; i < ELEMENTS; i++)
        if (out[i] != in[i] + 1)
            bench_fail(c, "element %d is not one more", i);
}

static void wrong(BenchCase *c)
{
    add_one(c, ELEMENTS)[BAD_ELEMENT] += is_bad_case(c) ? 0.01F : 0;
}

static void nearly(BenchCase *c)
{
    add_one(c, ELEMENTS)[BAD_ELEMENT] += 1e-5F;
}

static void not_a_number(BenchCase *c)
{
    add_one(c, ELEMENTS)[BAD_ELEMENT] += is_bad_case(c) ? NAN : 0;
}

static void lazy(BenchCase *c)
{
    add_one(c, is_bad_case(c) ? ELEMENTS - 1 : ELEMENTS);
}

static void vandal(BenchCase *c)
{
    good(c);
    if (is_bad_case(c))
        ((float *)bench_data(c, "in"))[BAD_ELEMENT] = 5;
}

static void crash(BenchCase *c)
{
    if (is_bad_case(c))
        raise(SIGSEGV);
    good(c);
}

static void crash_late(BenchCase *c)
{
    int *calls = bench_variant_state(c, sizeof *calls);
    if (++*calls == 50)
        crash(c);
    good(c);
}

static void only_once(BenchCase *c)
{
    int *calls = bench_variant_state(c, sizeof *calls);
    if (!is_bad_case(c) || ++*calls == 1)
        good(c);
}

static void vandal_late(BenchCase *c)
{
    int *calls = bench_variant_state(c, sizeof *calls);
    (++*calls == 1 ? good : vandal)(c);
}

static void give_up_late(BenchCase *c)
{
    int *calls = bench_variant_state(c, sizeof *calls);
    if (is_bad_case(c) && ++*calls == 50)
        bench_fail(c, "the fiftieth call is one too many");
    good(c);
}

static void quit(BenchCase *c)
{
    if (is_bad_case(c))
        _Exit(0);
    good(c);
}

static void hang(BenchCase *c)
{
    if (is_bad_case(c)) {
        puts("hanging now");
        for (;;)
            pause();
    }
    good(c);
}

static void misspell(BenchCase *c)
{
    if (is_bad_case(c))
        bench_data(c, "output");
    good(c);
}

static void decline(BenchCase *c)
{
    if (is_bad_case(c))
        bench_skip(c, "two is not supported");
}

static void crash_if_bad(BenchCase *c)
{
    if (is_bad_case(c))
        abort();
}

BENCH_MODULE(module)
{
    static const struct {
        const char *name;
        BenchStep *run, *set_up, *tear_down;
    } variants[] = {
        {"good", .run = good},
        {"wrong", .run = wrong},
        {"nearly", .run = nearly},
        {"nan", .run = not_a_number},
        {"lazy", .run = lazy},
        {"vandal", .run = vandal},
        {"crash", .run = crash},
        {"crash-late", .run = crash_late},
        {"give-up-late", .run = give_up_late},
        {"only-once", .run = only_once},
        {"vandal-late", .run = vandal_late},
        {"quit", .run = quit},
        {"hang", .run = hang},
        {"misspell", .run = misspell},
        {"decline", .run = good, .set_up = decline},
        {"bad-tear-down", .run = good, .tear_down = crash_if_bad},
    };
    const char *oracle = bench_option(module, "oracle");
    if (is_word(bench_option(module, "die"), "declare"))
        abort();

    Bench *bench = bench_add(module, "faults", prepare);
    bench_axis(bench, "n", BENCH_SIZE, NULL, "1,2,3");
    bench_axis(bench, "scratch", BENCH_SIZE, NULL, NULL);
    if (!oracle || strcmp(oracle, "reference") == 0)
        bench_reference(bench, reference);
    else if (strcmp(oracle, "check") == 0)
        bench_check(bench, check);
    else if (strcmp(oracle, "none") != 0)
        bench_refuse(module, "oracle: '%s' is not reference, check or none", oracle);
    for (size_t i = 0; i < sizeof variants / sizeof *variants; i++)
        bench_variant_set_up(bench_variant(bench, variants[i].name, BENCH_HOST, variants[i].run),
                             variants[i].set_up, variants[i].tear_down);
#ifdef WITH_CUDA
    faults_add_cuda_variants(bench);
#endif
}
