/* An element of the result is a sum of products of the other two tensors' elements. Which elements
 * meet is settled in each dimension by itself, so the sum is a nest of loops over lists. */
#include "reference.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static const double TERMS_IN_ALL = 320e3;
/* Nearly every term misses the cache, so threads gain far more than tighter loops do. */
enum { THREADS = 8 };

/* What one turn of a loop adds to the offset in each tensor. */
typedef struct {
    size_t in[OPERANDS];
} Step;

typedef struct {
    Step *items;
    size_t count;
} Steps;

typedef struct {
    const Convolution *convolution;
    const void *const *data;
    Operand result, factors[2];
    int loop_count;
    Steps loops[1 + MOST_SPACE];
} Sum;

typedef struct {
    double value, squares, terms;
} Total;

static Step channel_step(const Convolution *convolution, int image, int output_channel,
                         int channel_in_group)
{
    const Tensor *x = &convolution->tensors[INPUT], *w = &convolution->tensors[FILTER];
    const Tensor *y = &convolution->tensors[OUTPUT];
    int group = output_channel / (w->size[BATCH] / convolution->groups);
    int input_channel = group * w->size[CHANNELS] + channel_in_group;
    return (Step){{
        tensor_offset(x, BATCH, image) + tensor_offset(x, CHANNELS, input_channel),
        tensor_offset(w, BATCH, output_channel) + tensor_offset(w, CHANNELS, channel_in_group),
        tensor_offset(y, BATCH, image) + tensor_offset(y, CHANNELS, output_channel),
    }};
}

/* The point fixes two of a channel step's three indices, and the sum runs over the third. */
static void list_channels(const Convolution *convolution, const int point[], Steps *steps)
{
    const int *filter = convolution->tensors[FILTER].size;
    int inputs = filter[CHANNELS], outputs = filter[BATCH] / convolution->groups;
    int first = point[BATCH], second = point[CHANNELS];
    Step *step = steps->items;
    if (convolution->direction == FORWARD)
        for (int c = 0; c < inputs; c++)
            *step++ = channel_step(convolution, first, second, c);
    else if (convolution->direction == BACKWARD_DATA)
        for (int k = 0; k < outputs; k++)
            *step++ =
                channel_step(convolution, first, second / inputs * outputs + k, second % inputs);
    else
        for (int n = 0; n < convolution->tensors[INPUT].size[BATCH]; n++)
            *step++ = channel_step(convolution, n, first, second);
    steps->count = (size_t)(step - steps->items);
}

/* In space, the coordinates that meet have: input = output * stride + shift(filter). */
static int64_t shift(const Convolution *convolution, int dimension, int64_t tap)
{
    if (convolution->flips_filter)
        tap = convolution->tensors[FILTER].size[dimension] - 1 - tap;
    return tap * convolution->dilation[dimension - SPACE] - convolution->pad[dimension - SPACE];
}

static int turns_in_space(const Convolution *convolution, int dimension)
{
    Operand walked = convolution->direction == BACKWARD_FILTER ? OUTPUT : FILTER;
    return convolution->tensors[walked].size[dimension];
}

static void list_space(const Convolution *convolution, int dimension, int fixed, Steps *steps)
{
    const Tensor *tensors = convolution->tensors;
    int64_t stride = convolution->stride[dimension - SPACE];
    steps->count = 0;
    for (int i = 0; i < turns_in_space(convolution, dimension); i++) {
        int64_t at[OPERANDS] = {[FILTER] = i, [OUTPUT] = i};
        at[convolution_result(convolution)] = fixed;
        int64_t moved = shift(convolution, dimension, at[FILTER]);
        if (convolution->direction == BACKWARD_DATA)
            at[OUTPUT] = (at[INPUT] - moved) / stride;
        else
            at[INPUT] = at[OUTPUT] * stride + moved;

        bool meet = at[INPUT] == at[OUTPUT] * stride + moved;
        for (Operand each = 0; each < OPERANDS; each++)
            meet = meet && at[each] >= 0 && at[each] < tensors[each].size[dimension];
        for (Operand each = 0; meet && each < OPERANDS; each++)
            steps->items[steps->count].in[each] =
                tensor_offset(&tensors[each], dimension, at[each]);
        steps->count += meet;
    }
}

static double load(const Sum *sum, Operand operand, size_t offset)
{
    return type_load(sum->convolution->tensors[operand].type, sum->data[operand], offset);
}

static void add_terms(const Sum *sum, int depth, size_t left, size_t right, Total *total)
{
    const Steps *loop = &sum->loops[depth];
    Operand a = sum->factors[0], b = sum->factors[1];
    for (const Step *step = loop->items; step < loop->items + loop->count; step++) {
        if (depth + 1 < sum->loop_count) {
            add_terms(sum, depth + 1, left + step->in[a], right + step->in[b], total);
            continue;
        }
        double term = load(sum, a, left + step->in[a]) * load(sum, b, right + step->in[b]);
        total->value += term;
        total->squares += term * term;
        total->terms++;
    }
}

static Probe probe_at(Sum *sum, const int point[])
{
    const Convolution *convolution = sum->convolution;
    const Tensor *result = &convolution->tensors[sum->result];
    size_t offset = 0;
    for (int d = 0; d < result->rank; d++)
        offset += tensor_offset(result, d, point[d]);
    list_channels(convolution, point, &sum->loops[0]);
    for (int d = SPACE; d < result->rank; d++)
        list_space(convolution, d, point[d], &sum->loops[1 + d - SPACE]);

    Total total = {0};
    add_terms(sum, 0, 0, 0, &total);
    double kept = convolution->beta == 0 ? 0 : convolution->beta * load(sum, sum->result, offset);
    double alpha = convolution->alpha;
    return (Probe){offset, alpha * total.value + kept,
                   sqrt(alpha * alpha * total.squares + kept * kept), total.terms};
}

/* Edges are where padding and tiles go wrong, so one coordinate in four lies on one. */
static int choose_coordinate(int size, size_t probe, unsigned short random[3])
{
    long kind = probe < 2 ? (long)probe : nrand48(random) >> 28;
    return kind == 0 ? 0 : kind == 1 ? size - 1 : (int)(erand48(random) * size);
}

/* The points to probe, which threads take one at a time. */
typedef struct {
    const Convolution *convolution;
    const void *const *data;
    Reference *reference;
    int points[MOST_PROBES][MOST_RANK];
    atomic_size_t next;
} Probing;

static double terms_per_element(const Convolution *convolution)
{
    return convolution_flops(convolution) / 2 /
           tensor_elements(&convolution->tensors[convolution_result(convolution)]);
}

static void choose_points(Probing *probing, uint64_t seed)
{
    const Tensor *result = &probing->convolution->tensors[convolution_result(probing->convolution)];
    unsigned short random[3] = {(uint16_t)(seed >> 32), (uint16_t)(seed >> 16), (uint16_t)seed};
    double affordable = ceil(TERMS_IN_ALL / terms_per_element(probing->convolution));
    probing->reference->count = (size_t)fmax(FEWEST_PROBES, fmin(affordable, MOST_PROBES));
    for (size_t i = 0; i < probing->reference->count; i++)
        for (int d = 0; d < result->rank; d++)
            probing->points[i][d] = choose_coordinate(result->size[d], i, random);
}

static size_t longest_side(const Convolution *convolution)
{
    int longest = 1;
    for (const Tensor *t = convolution->tensors; t < convolution->tensors + OPERANDS; t++)
        for (int d = 0; d < t->rank; d++)
            longest = t->size[d] > longest ? t->size[d] : longest;
    return (size_t)longest;
}

/* Takes none if memory runs out. */
static void *take_probes(void *argument)
{
    Probing *probing = argument;
    Operand result = convolution_result(probing->convolution);
    Sum sum = {.convolution = probing->convolution,
               .data = probing->data,
               .result = result,
               .factors = {(result + 1) % OPERANDS, (result + 2) % OPERANDS},
               .loop_count = 1 + probing->convolution->tensors[result].rank - SPACE};
    size_t room = longest_side(probing->convolution);
    Step *steps = malloc(COUNT_OF(sum.loops) * room * sizeof *steps);
    if (!steps)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(sum.loops); i++)
        sum.loops[i].items = steps + i * room;
    for (size_t i; (i = atomic_fetch_add(&probing->next, 1)) < probing->reference->count;)
        probing->reference->probes[i] = probe_at(&sum, probing->points[i]);
    free(steps);
    return NULL;
}

/* FFTs spread their rounding over all outputs, even those that are a sum of nothing. */
static void raise_small_scales(Reference *reference)
{
    double squares = 0;
    for (size_t i = 0; i < reference->count; i++)
        squares += reference->probes[i].scale * reference->probes[i].scale;
    double typical = sqrt(squares / (double)reference->count);
    for (size_t i = 0; i < reference->count; i++)
        reference->probes[i].scale = fmax(reference->probes[i].scale, typical);
}

static int by_offset(const void *first, const void *second)
{
    const Probe *a = first, *b = second;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

/* To -1, 0 and 1: sums of larger bytes would all saturate. */
static void shrink_bytes(int8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        bytes[i] = (int8_t)((uint8_t)bytes[i] % 3 - 1);
}

/* What beta keeps is made about half as large as what alpha adds. Were it one term among thousands,
 * a wrong beta would hide in their rounding. */
static void balance_result(const Convolution *convolution, void *elements)
{
    const double typical_term = 1.0 / 3; /* of two factors from [-1, 1) */
    const Tensor *result = &convolution->tensors[convolution_result(convolution)];
    double terms = terms_per_element(convolution);
    double even = fabs(convolution->alpha / convolution->beta) * sqrt(terms) * typical_term;
    if (isnormal(even))
        type_set_exponent(result->type, elements, (size_t)tensor_span(result), ilogb(even) - 1);
}

void reference_fit_elements(const Convolution *convolution, Operand operand, void *elements)
{
    const Tensor *tensor = &convolution->tensors[operand];
    if (type_facts[tensor->type].element == BENCH_I8)
        shrink_bytes(elements, (size_t)tensor_span(tensor));
    else if (operand == convolution_result(convolution))
        balance_result(convolution, elements);
}

bool reference_compute(Reference *reference, const Convolution *convolution,
                       const void *const data[OPERANDS], uint64_t seed)
{
    Probing probing = {convolution, data, reference, .next = 0};
    choose_points(&probing, seed);
    pthread_t helpers[THREADS - 1];
    size_t started = 0;
    while (started < COUNT_OF(helpers) &&
           !pthread_create(&helpers[started], NULL, take_probes, &probing))
        started++;
    take_probes(&probing);
    while (started)
        pthread_join(helpers[--started], NULL);
    if (probing.next < reference->count)
        return false;
    reference->most_terms = 0;
    for (size_t i = 0; i < reference->count; i++)
        reference->most_terms = fmax(reference->most_terms, reference->probes[i].terms);
    raise_small_scales(reference);
    qsort(reference->probes, reference->count, sizeof(Probe), by_offset);
    return true;
}
