#include "tests/unit/support.h"

#include "kernels/cudnn/accuracy.h"
#include "kernels/cudnn/textproto/entries.h"

static Convolution convolution_of(Arena *arena, const char *fields, Direction direction)
{
    const char *text =
        arena_format(arena, "convolution_benchmark { %s find_algo: CONVOLUTION_FWD }", fields);
    Mistake mistake = {0};
    Entry *entry = entries_parse(text, strlen(text), &mistake);
    assert_string_equal(mistake.message, "");
    Convolution convolution = entry->convolution;
    convolution.direction = direction;
    entries_free(entry);
    return convolution;
}

static const Reference *reference_of(Arena *arena, const Convolution *convolution,
                                     double *const data[OPERANDS])
{
    Reference *reference = ARENA_NEW(arena, Reference);
    assert_true(reference_compute(reference, convolution, (const void *const *)data, 1));
    return reference;
}

static Deviation deviation_of(const Reference *reference, const double *result)
{
    double found[MOST_PROBES];
    for (size_t i = 0; i < reference->count; i++)
        found[i] = result[reference->probes[i].offset];
    return accuracy_measure(reference, TYPE_DOUBLE, found);
}

TEST(a_small_convolution_is_as_worked_out_by_hand)
{
    Convolution c = convolution_of(arena,
                                   "input { dimension: [1, 1, 2, 3] data_type: DATA_DOUBLE }"
                                   "filter { dimension: [1, 1, 2, 2] }",
                                   FORWARD);
    double *data[] = {(double[]){1, 2, 3, 4, 5, 6}, (double[]){1, 10, 100, 1000}, (double[]){1, 2}};
    assert_true(deviation_of(reference_of(arena, &c, data), (double[]){1245, 2356}).worst == 0);
    c.flips_filter = false;
    assert_true(deviation_of(reference_of(arena, &c, data), (double[]){5421, 6532}).worst == 0);
    c.direction = BACKWARD_DATA;
    const double input[] = {1, 12, 20, 100, 1200, 2000};
    assert_true(deviation_of(reference_of(arena, &c, data), input).worst == 0);
    c.direction = BACKWARD_FILTER;
    assert_true(deviation_of(reference_of(arena, &c, data), (double[]){5, 8, 14, 17}).worst == 0);
    c.alpha = 2;
    c.beta = -1;
    const double blended[] = {9, 6, -72, -966};
    assert_true(deviation_of(reference_of(arena, &c, data), blended).worst == 0);
}

/* ---- The definition, with every product added where it belongs ------------------------------- */

static void split_index(const Tensor *tensor, int index, int point[])
{
    for (int d = tensor->rank - 1; d >= 0; d--) {
        point[d] = index % tensor->size[d];
        index /= tensor->size[d];
    }
}

static int place_of(const Tensor *tensor, const int point[])
{
    int place = 0;
    for (int d = 0; d < tensor->rank; d++) {
        if (point[d] < 0 || point[d] >= tensor->size[d])
            return -1;
        place += point[d] * tensor->stride[d];
    }
    return place;
}

/* Where the input is that this output and this weight meet at; -1 if they do not. */
static int input_place(const Convolution *c, const int output[], const int weight[])
{
    const int *filter = c->tensors[FILTER].size;
    int group = weight[BATCH] * c->groups / filter[BATCH];
    int input[MOST_RANK] = {output[BATCH], group * filter[CHANNELS] + weight[CHANNELS]};
    for (int d = SPACE, s = 0; d < c->tensors[INPUT].rank; d++, s++) {
        int tap = c->flips_filter ? filter[d] - 1 - weight[d] : weight[d];
        input[d] = output[d] * c->stride[s] + tap * c->dilation[s] - c->pad[s];
    }
    return output[CHANNELS] == weight[BATCH] ? place_of(&c->tensors[INPUT], input) : -1;
}

enum { ROOM = 2048 };

static double *convolve(Arena *arena, const Convolution *c, double *const data[OPERANDS])
{
    double *result = arena_array(arena, ROOM, sizeof *result);
    const Tensor *filter = &c->tensors[FILTER], *output = &c->tensors[OUTPUT];
    int at_output[MOST_RANK] = {0}, at_filter[MOST_RANK] = {0};
    for (int i = 0; i < (int)tensor_elements(output); i++) {
        split_index(output, i, at_output);
        for (int j = 0; j < (int)tensor_elements(filter); j++) {
            split_index(filter, j, at_filter);
            int x = input_place(c, at_output, at_filter);
            int w = place_of(filter, at_filter), y = place_of(output, at_output);
            if (x >= 0 && c->direction == FORWARD)
                result[y] += data[INPUT][x] * data[FILTER][w];
            else if (x >= 0 && c->direction == BACKWARD_DATA)
                result[x] += data[OUTPUT][y] * data[FILTER][w];
            else if (x >= 0)
                result[w] += data[OUTPUT][y] * data[INPUT][x];
        }
    }
    return result;
}

static void randomise(Arena *arena, double *data[OPERANDS])
{
    Random random = {7};
    for (Operand operand = 0; operand < OPERANDS; operand++) {
        data[operand] = arena_array(arena, ROOM, sizeof(double));
        for (size_t i = 0; i < ROOM; i++)
            data[operand][i] = 2 * random_uniform(&random) - 1;
    }
}

static const char *const awkward[] = {
    "input { dimension: [3, 4, 9, 8] data_type: DATA_DOUBLE } filter { dimension: [6, 4, 3, 2] }"
    "convolution { pad: [1, 1] filter_stride: [2, 2] }",

    "input { dimension: [2, 6, 7, 10] data_type: DATA_DOUBLE format: TENSOR_NHWC }"
    "filter { dimension: [4, 3, 2, 3] format: TENSOR_NHWC } output { format: TENSOR_NCHW }"
    "convolution { pad: [4, 0] filter_stride: [3, 2] dilation: [2, 2] group_count: 2"
    "              mode: CROSS_CORRELATION }",

    "input { dimension: [2, 3, 4, 5, 5] data_type: DATA_DOUBLE stride: [1, 2, 300, 10, 55] }"
    "filter { dimension: [6, 1, 2, 3, 1] } output { format: TENSOR_NHWC }"
    "convolution { pad: [1, 0, 0] filter_stride: [1, 1, 2] group_count: 3 }",
};

TEST(probes_agree_with_the_definition_in_every_direction)
{
    double *data[OPERANDS];
    randomise(arena, data);
    for (size_t i = 0; i < COUNT_OF(awkward); i++) {
        for (Direction direction = 0; direction < DIRECTIONS; direction++) {
            Convolution c = convolution_of(arena, awkward[i], direction);
            const Reference *reference = reference_of(arena, &c, data);
            assert_int_equal(reference->count, MOST_PROBES);
            assert_true(deviation_of(reference, convolve(arena, &c, data)).worst < 1e-14);
        }
    }
}

/* Of any type and algorithm, with sums as long as a tensor can be. */
static double loosest_tolerance(Convolution c)
{
    double loosest = 0;
    for (Type type = TYPE_FLOAT; type <= TYPE_INT8X4; type++) {
        c.compute_type = type;
        for (Operand operand = 0; operand < OPERANDS; operand++)
            c.tensors[operand].type = type;
        for (int i = 0; algorithm_names[c.direction][i]; i++)
            loosest = fmax(loosest, accuracy_tolerance(&c, &(Reference){.most_terms = 0x1p31},
                                                       (Method){i, MATH_TENSOR_OP}));
    }
    return loosest;
}

TEST(a_wrong_stride_layout_padding_or_flip_breaks_every_tolerance)
{
    double *data[OPERANDS];
    randomise(arena, data);
    for (Direction direction = 0; direction < DIRECTIONS; direction++) {
        const Convolution c = convolution_of(arena, awkward[0], direction);
        Convolution wrong[] = {c, c, c, c, c, c};
        for (Operand operand = 0; operand < OPERANDS; operand++) {
            wrong[operand].tensors[operand].layout = LAYOUT_NHWC;
            tensor_lay_out(&wrong[operand].tensors[operand]);
        }
        wrong[3].stride[1] = 1;
        wrong[4].pad[0] = 0;
        wrong[5].flips_filter = false;
        const Reference *reference = reference_of(arena, &c, data);
        for (size_t i = 0; i < COUNT_OF(wrong); i++)
            assert_true(deviation_of(reference, convolve(arena, &wrong[i], data)).typical >
                        2 * loosest_tolerance(c));
    }
}

TEST(a_lost_alpha_or_beta_breaks_every_tolerance)
{
    const double factors[][2] = {{-2, 0.5}, {0.5, 1e-3}, {3, 1000}};
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        for (Direction direction = 0; direction < DIRECTIONS; direction++) {
            Convolution c = convolution_of(arena, awkward[0], direction);
            c.alpha = factors[i][0];
            c.beta = factors[i][1];
            double *data[OPERANDS];
            randomise(arena, data);
            for (Operand operand = 0; operand < OPERANDS; operand++)
                reference_fit_elements(&c, operand, data[operand]);
            const Reference *reference = reference_of(arena, &c, data);
            const double *sums = convolve(arena, &c, data), *first = data[convolution_result(&c)];
            const double tried[][2] = {{c.alpha, c.beta}, {c.alpha, 0}, {1, c.beta}};
            for (size_t t = 0; t < COUNT_OF(tried); t++) {
                double result[ROOM];
                for (size_t at = 0; at < ROOM; at++)
                    result[at] = tried[t][0] * sums[at] + tried[t][1] * first[at];
                double worst = deviation_of(reference, result).worst;
                assert_true(t == 0 ? worst < 1e-14 : worst > loosest_tolerance(c));
            }
        }
    }
}

static void round_to_tf32(double *values)
{
    for (size_t i = 0; i < ROOM; i++) {
        int exponent;
        double fraction = frexp(values[i], &exponent);
        values[i] = ldexp(rint(ldexp(fraction, 11)), exponent - 11);
    }
}

TEST(tf32_is_recognised_and_passes_only_where_it_is_allowed)
{
    double *data[OPERANDS];
    randomise(arena, data);
    Convolution c = convolution_of(arena, awkward[0], FORWARD);
    const Reference *reference = reference_of(arena, &c, data);
    double *exact = convolve(arena, &c, data);
    for (size_t i = 0; i < ROOM; i++)
        exact[i] = (float)exact[i];
    round_to_tf32(data[INPUT]);
    round_to_tf32(data[FILTER]);
    Deviation as_float = deviation_of(reference, exact);
    Deviation as_tf32 = deviation_of(reference, convolve(arena, &c, data));
    assert_false(accuracy_shows_tf32(&c, (Method){0, MATH_DEFAULT}, as_float));
    assert_true(accuracy_shows_tf32(&c, (Method){0, MATH_DEFAULT}, as_tf32));

    c.compute_type = c.tensors[INPUT].type = c.tensors[OUTPUT].type = TYPE_FLOAT;
    assert_true(as_tf32.worst < accuracy_tolerance(&c, reference, (Method){0, MATH_DEFAULT}));
    assert_true(as_tf32.worst > accuracy_tolerance(&c, reference, (Method){0, MATH_FMA}));
    assert_true(as_float.worst < accuracy_tolerance(&c, reference, (Method){0, MATH_FMA}));
}

/* 0.0077 is the worst deviation of cuDNN 9.14, with FMA_MATH on an H200. */
TEST(the_poor_digits_of_a_large_winograd_filter_are_neither_wrong_nor_tf32)
{
    Convolution c = convolution_of(
        arena, "input { dimension: [32, 32, 20, 20] } filter { dimension: [32, 32, 5, 5] }",
        FORWARD);
    const int nonfused = 7;
    const Reference reference = {.most_terms = 800};
    assert_true(accuracy_tolerance(&c, &reference, (Method){nonfused, MATH_FMA}) > 0.0077);
    assert_false(
        accuracy_shows_tf32(&c, (Method){nonfused, MATH_DEFAULT}, (Deviation){.typical = 0.0077}));
}

TEST(only_long_sums_of_short_reals_excuse_a_large_deviation)
{
    Convolution c = convolution_of(arena, awkward[0], BACKWARD_FILTER);
    const Method method = {1, MATH_DEFAULT};
    const Reference few = {.most_terms = 100}, many = {.most_terms = 524288};
    const Deviation poor = {.typical = 0.3}, unrelated = {.typical = sqrt(2)};
    c.compute_type = TYPE_FLOAT;
    assert_false(accuracy_lost_in_sums(&c, &many, method, poor));
    c.compute_type = TYPE_HALF;
    assert_true(accuracy_lost_in_sums(&c, &many, method, poor));
    assert_false(accuracy_lost_in_sums(&c, &few, method, poor));
    assert_false(accuracy_lost_in_sums(&c, &many, method, unrelated));
}

static double error_of(Type type, double found, double right)
{
    const Reference reference = {{{0, right, .scale = 10}}, .count = 1};
    return accuracy_measure(&reference, type, &found).worst;
}

TEST(a_result_may_round_and_saturate_but_never_be_nan)
{
    assert_true(error_of(TYPE_INT8, 3, 2.5) == 0 && error_of(TYPE_INT8, 127, 300) == 0);
    assert_near(error_of(TYPE_INT8, 4, 3), 0.05, 1e-12);
    assert_true(error_of(TYPE_HALF, INFINITY, 1e5) == 0 && error_of(TYPE_HALF, INFINITY, 1) > 1);
    assert_true(isinf(error_of(TYPE_FLOAT, NAN, 1)));
}

TEST(vectors_of_four_channels_lie_together)
{
    Tensor tensor = {TYPE_INT8X4, LAYOUT_VECT_C, 4, .size = {2, 8, 3, 5}};
    tensor_lay_out(&tensor);
    const size_t offsets[] = {120, 60 + 2, 2 * 20, 3 * 4};
    const int point[] = {1, 6, 2, 3};
    for (int d = 0; d < tensor.rank; d++)
        assert_int_equal(tensor_offset(&tensor, d, point[d]), offsets[d]);
    assert_near(tensor_span(&tensor), 240, 0);
}

TEST(short_reals_decode_as_ieee_754_says)
{
    const uint16_t bits[] = {0xc100, 0x0001, 0x7c00, 0xffff};
    assert_true(type_load(TYPE_HALF, bits, 0) == -2.5 && type_load(TYPE_HALF, bits, 1) == 0x1p-24);
    assert_true(isinf(type_load(TYPE_HALF, bits, 2)) && isnan(type_load(TYPE_HALF, bits, 3)));
    assert_true(type_load(TYPE_BFLOAT16, bits, 0) == -8);
}

TEST(a_new_exponent_keeps_sign_and_digits_and_stays_finite)
{
    float single[] = {-0.375F, 0};
    type_set_exponent(TYPE_FLOAT, single, 2, 4);
    assert_true(single[0] == -24 && single[1] == 16);
    uint16_t bits[] = {0xc100, 0xc120, 0xc100, 0xc100}; /* in half -2.5; in bfloat16 -10 */
    type_set_exponent(TYPE_HALF, &bits[0], 1, 3);
    type_set_exponent(TYPE_BFLOAT16, &bits[1], 1, -1);
    type_set_exponent(TYPE_HALF, &bits[2], 1, 99);
    type_set_exponent(TYPE_HALF, &bits[3], 1, -99);
    assert_true(type_load(TYPE_HALF, bits, 0) == -10 &&
                type_load(TYPE_BFLOAT16, bits, 1) == -0.625);
    assert_true(type_load(TYPE_HALF, bits, 2) == -40960);
    assert_true(type_load(TYPE_HALF, bits, 3) == -0x1.4p-14);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_small_convolution_is_as_worked_out_by_hand),
        CASE(probes_agree_with_the_definition_in_every_direction),
        CASE(a_wrong_stride_layout_padding_or_flip_breaks_every_tolerance),
        CASE(a_lost_alpha_or_beta_breaks_every_tolerance),
        CASE(tf32_is_recognised_and_passes_only_where_it_is_allowed),
        CASE(the_poor_digits_of_a_large_winograd_filter_are_neither_wrong_nor_tf32),
        CASE(only_long_sums_of_short_reals_excuse_a_large_deviation),
        CASE(a_result_may_round_and_saturate_but_never_be_nan),
        CASE(vectors_of_four_channels_lie_together),
        CASE(short_reals_decode_as_ieee_754_says),
        CASE(a_new_exponent_keeps_sign_and_digits_and_stays_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
