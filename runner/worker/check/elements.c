#include "runner/worker/check/elements.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

enum { BLOCK = 256 };

static const struct {
    size_t size;
    double tolerance;
} types[] = {
    [BENCH_U8] = {1, 0},      [BENCH_I8] = {1, 0},     [BENCH_U16] = {2, 0},
    [BENCH_I16] = {2, 0},     [BENCH_U32] = {4, 0},    [BENCH_I32] = {4, 0},
    [BENCH_U64] = {8, 0},     [BENCH_I64] = {8, 0},    [BENCH_F16] = {2, 5e-3},
    [BENCH_BF16] = {2, 4e-2}, [BENCH_F32] = {4, 1e-4}, [BENCH_F64] = {8, 1e-10},
};

bool element_type_exists(BenchType type)
{
    return (size_t)type < COUNT_OF(types);
}

size_t element_size(BenchType type)
{
    return types[type].size;
}

double element_default_tolerance(BenchType type)
{
    return types[type].tolerance;
}

typedef union {
    float real;
    uint32_t bits;
} Single;

/* Moving a half's bits into a float's places gives its value over 2^112, subnormals included. */
static double from_half(uint16_t bits)
{
    uint32_t magnitude = bits & 0x7fffU;
    double value = magnitude > 0x7c00    ? NAN
                   : magnitude == 0x7c00 ? INFINITY
                                         : (Single){.bits = magnitude << 13}.real * 0x1p112;
    return bits & 0x8000 ? -value : value;
}

/* Rounds towards zero. For values within a half's range. */
static uint16_t to_half(float value)
{
    uint32_t bits = (Single){fabsf(value) * 0x1p-112F}.bits >> 13;
    return (uint16_t)(value < 0 ? bits | 0x8000 : bits);
}

double element_value(BenchType type, const void *elements, size_t index)
{
    switch (type) {
    case BENCH_U8:
        return ((const uint8_t *)elements)[index];
    case BENCH_I8:
        return ((const int8_t *)elements)[index];
    case BENCH_U16:
        return ((const uint16_t *)elements)[index];
    case BENCH_I16:
        return ((const int16_t *)elements)[index];
    case BENCH_U32:
        return ((const uint32_t *)elements)[index];
    case BENCH_I32:
        return ((const int32_t *)elements)[index];
    case BENCH_U64:
        return (double)((const uint64_t *)elements)[index];
    case BENCH_I64:
        return (double)((const int64_t *)elements)[index];
    case BENCH_F16:
        return from_half(((const uint16_t *)elements)[index]);
    case BENCH_BF16:
        return (Single){.bits = (uint32_t)((const uint16_t *)elements)[index] << 16}.real;
    case BENCH_F32:
        return ((const float *)elements)[index];
    case BENCH_F64:
        return ((const double *)elements)[index];
    }
    return NAN;
}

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

#define SET_EACH(Type, value)          \
    for (size_t i = 0; i < count; i++) \
    ((Type *)elements)[i] = (Type)(value)

static void randomise_piece(BenchType type, void *elements, size_t count, Random local)
{
    if (type == BENCH_F64)
        SET_EACH(double, 2 * random_uniform(&local) - 1);
    else if (type == BENCH_F32)
        SET_EACH(float, random_single(&local));
    else if (type == BENCH_BF16)
        SET_EACH(uint16_t, (Single){random_single(&local)}.bits >> 16);
    else if (type == BENCH_F16)
        SET_EACH(uint16_t, to_half(random_single(&local)));
    else if (types[type].size == 8)
        SET_EACH(uint64_t, random_next(&local) >> 56);
    else if (types[type].size == 4)
        SET_EACH(uint32_t, random_next(&local) >> 56);
    else if (types[type].size == 2)
        SET_EACH(uint16_t, random_next(&local) >> 56);
    else
        randomise_bytes(elements, count, &local);
}

enum { PIECE_ELEMENTS = 1 << 19, MOST_HELPERS = 7 };

typedef struct {
    BenchType type;
    char *elements;
    size_t count;
    uint64_t seed;
    atomic_size_t taken;
} RandomFill;

/* A piece's numbers follow from its place, and so do not depend on which thread takes it. */
static void *randomise_pieces(void *argument)
{
    RandomFill *job = argument;
    for (size_t first; (first = atomic_fetch_add(&job->taken, PIECE_ELEMENTS)) < job->count;) {
        size_t rest = job->count - first;
        randomise_piece(job->type, job->elements + first * types[job->type].size,
                        rest < PIECE_ELEMENTS ? rest : PIECE_ELEMENTS,
                        (Random){random_next(&(Random){job->seed + first})});
    }
    return NULL;
}

/* On one thread, filling a large input and faulting in its pages outlasts timing the case. */
void elements_randomise(BenchType type, void *elements, size_t count, Random *random)
{
    RandomFill job = {type, elements, count, random_next(random), 0};
    pthread_t helpers[MOST_HELPERS];
    size_t started = 0;
    while (started < MOST_HELPERS && (started + 1) * PIECE_ELEMENTS < count &&
           pthread_create(&helpers[started], NULL, randomise_pieces, &job) == 0)
        started++;
    randomise_pieces(&job);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}

double elements_mean_magnitude(BenchType type, const void *elements, size_t count)
{
    double mean = 0, share = 1 / (double)count;
    for (size_t i = 0; i < count; i++) {
        double magnitude = fabs(element_value(type, elements, i));
        mean += isfinite(magnitude) ? magnitude * share : 0;
    }
    return mean;
}

static bool is_close(double got, double right, Tolerance tolerance)
{
    double scale = fabs(right) > tolerance.floor ? fabs(right) : tolerance.floor;
    return got == right || (isfinite(right) && fabs(got - right) <= tolerance.fraction * scale);
}

/* Whether a block is surely close: within half the tolerance, which leaves room for the rounding
 * here. With a fixed count and no branch, the compiler makes vector code of it. */
static bool are_singles_close(const float *got, const float *right, Tolerance tolerance)
{
    float fraction = (float)fmin(tolerance.fraction / 2, 0.5),
          least = fraction * (float)tolerance.floor;
    int close = 0;
    for (size_t i = 0; i < BLOCK; i++) {
        float error = fabsf(got[i] - right[i]);
        close += ((error <= fraction * fabsf(right[i])) | (error <= least)) & (error < INFINITY);
    }
    return close == BLOCK;
}

size_t elements_find_mismatch(BenchType type, const void *actual, const void *wanted, size_t count,
                              Tolerance tolerance)
{
    size_t size = types[type].size, i = 0;
    if (types[type].tolerance == 0) {
        if (memcmp(actual, wanted, count * size) == 0)
            return count;
        while (memcmp((const char *)actual + i * size, (const char *)wanted + i * size, size) == 0)
            i++;
        return i;
    }
    while (i < count) {
        if (type == BENCH_F32 && i % BLOCK == 0 && i + BLOCK <= count &&
            are_singles_close((const float *)actual + i, (const float *)wanted + i, tolerance))
            i += BLOCK;
        else if (is_close(element_value(type, actual, i), element_value(type, wanted, i),
                          tolerance))
            i++;
        else
            break;
    }
    return i;
}
