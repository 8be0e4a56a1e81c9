#include "runner/worker/elements/distributions.h"

#include "runner/worker/elements/bulk.h"

#include <math.h>
#include <string.h>

enum { PIECE_ELEMENTS = 1 << 19, MOST_TRIES = 32 };

typedef struct {
    Distribution distribution;
    BenchType type;
    char *elements;
    uint64_t seed;
} Fill;

static void randomise_bytes(unsigned char *bytes, size_t count, Random *random)
{
    uint64_t bits;
    for (; count >= sizeof bits; count -= sizeof bits, bytes += sizeof bits) {
        bits = random_next(random);
        memcpy(bytes, &bits, sizeof bits);
    }
    bits = random_next(random);
    memcpy(bytes, &bits, count);
}

/* With 24 bits, so that it is exact as a float and cannot round up to 1. */
static float random_single(Random *random)
{
    return (float)(random_next(random) >> 40) * 0x1p-23F - 1;
}

static void fill_by_default(BenchType type, void *elements, size_t count, Random random)
{
    if (type == BENCH_U8 || type == BENCH_I8)
        randomise_bytes(elements, count, &random);
    else if (type == BENCH_F32)
        for (size_t i = 0; i < count; i++)
            ((float *)elements)[i] = random_single(&random);
    else if (element_is_real(type))
        for (size_t i = 0; i < count; i++)
            element_set(type, elements, i,
                        type == BENCH_F64 ? 2 * random_uniform(&random) - 1
                                          : random_single(&random));
    else
        for (size_t i = 0; i < count; i++)
            element_set_bits(type, elements, i, random_next(&random) >> 56);
}

/* Each step can be undone, so no two indices below 2^width give one value. */
static uint64_t permute(uint64_t index, size_t width, Random keys)
{
    uint64_t mask = UINT64_MAX >> (64 - width), bits = index;
    for (int step = 0; step < 3; step++) {
        bits = ((bits + random_next(&keys)) * 0x9e3779b97f4a7c15) & mask;
        bits ^= bits >> (width / 2);
    }
    return bits;
}

/* Rounding to the type can take a number out of its range. But a range may hold none of the type's.
 */
static void draw_uniform(const Fill *fill, size_t index, Random *random)
{
    double low = fill->distribution.start, width = fill->distribution.scale;
    for (int try = 0; try < MOST_TRIES; try++) {
        element_set(fill->type, fill->elements, index, low + width * random_uniform(random));
        double value = element_value(fill->type, fill->elements, index);
        if (value >= low && value < low + width)
            return;
    }
}

static void draw(const Fill *fill, size_t index, Random *random)
{
    const Distribution *from = &fill->distribution;
    BenchType type = fill->type;
    if (from->kind == DISTRIBUTION_UNIQUE) {
        element_set_bits(type, fill->elements, index,
                         permute(index, 8 * element_size(type), (Random){fill->seed}));
    } else if (from->kind == DISTRIBUTION_FULL_RANGE) {
        do
            element_set_bits(type, fill->elements, index, random_next(random));
        while (!isfinite(element_value(type, fill->elements, index)));
    } else if (from->kind == DISTRIBUTION_NORMAL) {
        double to_nearest = element_is_real(type) ? 0 : 0.5;
        element_set(type, fill->elements, index,
                    from->start + from->scale * random_normal(random) + to_nearest);
    } else {
        draw_uniform(fill, index, random);
    }
}

/* A piece's numbers follow from its place, and so do not depend on which thread takes it. */
static void fill_piece(void *context, size_t first, size_t count)
{
    const Fill *fill = context;
    Random random = {random_next(&(Random){fill->seed + first})};
    if (fill->distribution.kind == DISTRIBUTION_DEFAULT)
        fill_by_default(fill->type, fill->elements + first * element_size(fill->type), count,
                        random);
    else
        for (size_t i = first; i < first + count; i++)
            draw(fill, i, &random);
}

void distribution_fill(Distribution distribution, BenchType type, void *elements, size_t count,
                       Random *random)
{
    bulk_for(count, PIECE_ELEMENTS, fill_piece,
             &(Fill){distribution, type, elements, random_next(random)});
}
