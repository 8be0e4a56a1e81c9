#include "tests/unit/support.h"

#include "runner/worker/elements/bulk.h"
#include "runner/worker/elements/distributions.h"

TEST(halves_decode_as_ieee_754_says)
{
    const uint16_t halves[] = {0x3c00, 0xc100, 0x7bff, 0x0001, 0xfc00, 0xffff};
    const double values[] = {1, -2.5, 65504, 0x1p-24, -INFINITY};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        assert_true(element_value(BENCH_F16, halves, i) == values[i]);
    assert_true(isnan(element_value(BENCH_F16, halves, 5)));
    assert_true(element_value(BENCH_BF16, (uint16_t[]){0xc049}, 0) == -3.140625);
}

TEST(eight_bit_reals_decode_as_their_specification_says_and_encode_back)
{
    const uint8_t e4m3[] = {0x38, 0xc2, 0x7e, 0x01, 0xff}, e5m2[] = {0x3c, 0xc1, 0x7b, 0x01, 0xff};
    const double e4m3_values[] = {1, -2.5, 448, 0x1p-9}, e5m2_values[] = {1, -2.5, 57344, 0x1p-16};
    for (size_t i = 0; i < COUNT_OF(e4m3_values); i++) {
        assert_true(element_value(BENCH_F8_E4M3, e4m3, i) == e4m3_values[i]);
        assert_true(element_value(BENCH_F8_E5M2, e5m2, i) == e5m2_values[i]);
        uint8_t bits[2];
        element_set(BENCH_F8_E4M3, bits, 0, e4m3_values[i]);
        element_set(BENCH_F8_E5M2, bits, 1, e5m2_values[i]);
        assert_true(bits[0] == e4m3[i] && bits[1] == e5m2[i]);
    }
    assert_true(isnan(element_value(BENCH_F8_E4M3, e4m3, 4)));
    assert_true(isnan(element_value(BENCH_F8_E5M2, e5m2, 4)));
}

TEST(random_reals_are_uniform_between_minus_one_and_one)
{
    enum { COUNT = 10000 };
    void *elements = arena_array(arena, COUNT, sizeof(double));
    for (BenchType type = BENCH_F16; type <= BENCH_F64; type++) {
        distribution_fill((Distribution){0}, type, elements, COUNT, &(Random){1});
        size_t negative = 0;
        for (size_t i = 0; i < COUNT; i++) {
            assert_true(fabs(element_value(type, elements, i)) <= 1);
            negative += element_value(type, elements, i) < 0;
        }
        assert_near((double)negative, COUNT / 2.0, 0.04);
        assert_near(elements_mean_magnitude(type, elements, COUNT, INFINITY), 0.5, 0.03);
    }
}

static bool passes(double actual, double wanted)
{
    return elements_find_mismatch(BENCH_F64, &actual, &wanted, 1, (Tolerance){0.01, 1}) == 1;
}

TEST(a_large_buffer_is_filled_whole_and_alike_each_time)
{
    const size_t count = (3 << 19) + 5;
    double *first = arena_array(arena, count, sizeof(double));
    double *again = arena_array(arena, count, sizeof(double));
    distribution_fill((Distribution){0}, BENCH_F64, first, count, &(Random){1});
    distribution_fill((Distribution){0}, BENCH_F64, again, count, &(Random){1});
    assert_memory_equal(first, again, count * sizeof(double));
    size_t unfilled_or_repeated = 0;
    for (size_t i = 1; i < count; i++)
        unfilled_or_repeated += first[i] == 0 || first[i] == first[0];
    assert_int_equal(unfilled_or_repeated, 0);
}

TEST(a_tolerance_is_relative_above_its_floor)
{
    assert_true(passes(1009, 1000) && !passes(1011, 1000));
    assert_true(passes(0.009, 0) && !passes(0.011, 0));
}

TEST(nan_never_passes_and_infinity_only_for_itself)
{
    assert_true(!passes(NAN, NAN) && !passes(NAN, 1) && !passes(1, NAN));
    assert_true(passes(INFINITY, INFINITY) && !passes(1e300, INFINITY) && !passes(INFINITY, 1));
}

TEST(one_bad_float_is_found_anywhere_among_many_good_ones)
{
    enum { COUNT = 1000 };
    const float pairs[][2] = {{1011, 1000}, {0.011F, 0},   {NAN, NAN},       {NAN, 1},
                              {1, NAN},     {1, INFINITY}, {INFINITY, 3e38F}};
    const size_t places[] = {0, 255, 256, 600, COUNT - 1};
    float actual[COUNT], wanted[COUNT];
    for (size_t trial = 0; trial < COUNT_OF(pairs) * COUNT_OF(places); trial++) {
        for (size_t i = 0; i < COUNT; i++) {
            wanted[i] = (float)i;
            actual[i] = (float)i * (i < 700 ? 1.001F : 1.009F);
        }
        const Tolerance tolerance = {0.01, 1};
        assert_int_equal(elements_find_mismatch(BENCH_F32, actual, wanted, COUNT, tolerance),
                         COUNT);
        size_t place = places[trial % COUNT_OF(places)];
        actual[place] = pairs[trial / COUNT_OF(places)][0];
        wanted[place] = pairs[trial / COUNT_OF(places)][1];
        assert_int_equal(elements_find_mismatch(BENCH_F32, actual, wanted, COUNT, tolerance),
                         place);
    }
}

TEST(integers_must_be_exact_beyond_a_doubles_precision)
{
    const int64_t actual[] = {5, (1LL << 60) + 1}, wanted[] = {5, 1LL << 60};
    assert_int_equal(elements_find_mismatch(BENCH_I64, actual, wanted, 2, (Tolerance){1, 1}), 1);
}

TEST(a_bulk_pass_reaches_every_byte)
{
    enum { BYTES = (5 << 20) + 3 };
    char *a = arena_array(arena, BYTES + 1, 1), *b = arena_array(arena, BYTES + 1, 1);
    bulk_set(a, 7, BYTES);
    bulk_copy(b, a, BYTES);
    assert_int_equal(strspn(b, "\7"), BYTES);
    Digest of_a = {0};
    bulk_digest(&of_a, a, BYTES);
    const size_t places[] = {0, (2 << 20) - 1, 2 << 20, BYTES - 1, BYTES};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        Digest of_b = {0};
        b[places[i]] ^= 1;
        bulk_digest(&of_b, b, BYTES);
        assert_int_equal(bulk_equal(a, b, BYTES), places[i] == BYTES);
        assert_int_equal(digest_equal(of_a, of_b), places[i] == BYTES);
        b[places[i]] ^= 1;
    }
}

TEST(a_bulk_comparison_finds_the_first_mismatch_and_the_worst_error)
{
    enum { COUNT = 1000000 };
    float *got = arena_array(arena, COUNT, sizeof *got);
    const float *zeros = arena_array(arena, COUNT, sizeof *zeros);
    const Tolerance tolerance = {0.5, 2};
    assert_false(bulk_compare(BENCH_F32, got, zeros, COUNT, tolerance, true).reals_differ);

    got[5] = 0.25F, got[500000] = -0.75F, got[COUNT - 1] = 0.5F;
    Agreement found = bulk_compare(BENCH_F32, got, zeros, COUNT, tolerance, true);
    assert_true(found.reals_differ && found.first_mismatch == COUNT);
    assert_true(found.error.max_abs == 0.75 && found.error.max_rel == 0.375);

    got[COUNT - 1] = NAN;
    assert_int_equal(bulk_compare(BENCH_F32, got, got, COUNT, tolerance, true).first_mismatch,
                     COUNT - 1);
    got[300000] = 3;
    assert_int_equal(bulk_compare(BENCH_F32, got, zeros, COUNT, tolerance, true).first_mismatch,
                     300000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(halves_decode_as_ieee_754_says),
        CASE(eight_bit_reals_decode_as_their_specification_says_and_encode_back),
        CASE(random_reals_are_uniform_between_minus_one_and_one),
        CASE(a_large_buffer_is_filled_whole_and_alike_each_time),
        CASE(a_tolerance_is_relative_above_its_floor),
        CASE(nan_never_passes_and_infinity_only_for_itself),
        CASE(one_bad_float_is_found_anywhere_among_many_good_ones),
        CASE(integers_must_be_exact_beyond_a_doubles_precision),
        CASE(a_bulk_pass_reaches_every_byte),
        CASE(a_bulk_comparison_finds_the_first_mismatch_and_the_worst_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
