#include "runner/worker/elements/elements.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { BLOCK = 256 };

static const struct {
    size_t size;
    double tolerance;
    bool is_signed;
} types[] = {
    [BENCH_U8] = {1, 0, false},        [BENCH_I8] = {1, 0, true},
    [BENCH_U16] = {2, 0, false},       [BENCH_I16] = {2, 0, true},
    [BENCH_U32] = {4, 0, false},       [BENCH_I32] = {4, 0, true},
    [BENCH_U64] = {8, 0, false},       [BENCH_I64] = {8, 0, true},
    [BENCH_F16] = {2, 5e-3, true},     [BENCH_BF16] = {2, 4e-2, true},
    [BENCH_F32] = {4, 1e-4, true},     [BENCH_F64] = {8, 1e-10, true},
    [BENCH_F8_E4M3] = {1, 0.13, true}, [BENCH_F8_E5M2] = {1, 0.26, true},
    [BENCH_BOOL] = {1, 0, false},
};

bool element_type_exists(BenchType type)
{
    return (size_t)type < COUNT_OF(types);
}

size_t element_size(BenchType type)
{
    return types[type].size;
}

bool element_is_real(BenchType type)
{
    return types[type].tolerance > 0;
}

uint64_t element_largest_integer(BenchType type)
{
    return type == BENCH_BOOL ? 1
                              : UINT64_MAX >> (64 - 8 * types[type].size + types[type].is_signed);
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

/* E5M2 is a half's high byte. E4M3 has an exponent bit less, and no infinity. */
static double from_e4m3(uint8_t bits)
{
    return (bits & 0x7f) == 0x7f
               ? NAN
               : 256 * from_half((uint16_t)((bits & 0x80) << 8 | (bits & 0x7f) << 7));
}

static uint8_t to_e4m3(float value)
{
    uint16_t half = to_half(value / 256);
    return (uint8_t)((half >> 8 & 0x80) | (half >> 7 & 0x7f));
}

double element_value(BenchType type, const void *elements, size_t index)
{
    switch (type) {
    case BENCH_U8:
    case BENCH_BOOL:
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
    case BENCH_F8_E4M3:
        return from_e4m3(((const uint8_t *)elements)[index]);
    case BENCH_F8_E5M2:
        return from_half((uint16_t)(((const uint8_t *)elements)[index] << 8));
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

static double clamp(double value, double lowest, double highest)
{
    return value < lowest ? lowest : value > highest ? highest : value;
}

void element_set_bits(BenchType type, void *elements, size_t index, uint64_t bits)
{
    if (types[type].size == 8)
        ((uint64_t *)elements)[index] = bits;
    else if (types[type].size == 4)
        ((uint32_t *)elements)[index] = (uint32_t)bits;
    else if (types[type].size == 2)
        ((uint16_t *)elements)[index] = (uint16_t)bits;
    else
        ((uint8_t *)elements)[index] = (uint8_t)(type == BENCH_BOOL ? bits & 1 : bits);
}

static uint64_t to_integer(BenchType type, double value)
{
    double count = type == BENCH_BOOL ? 2 : ldexp(1, 8 * (int)types[type].size);
    if (types[type].is_signed)
        return (uint64_t)(int64_t)clamp(floor(value), -count / 2, nextafter(count / 2, 0));
    return (uint64_t)clamp(floor(value), 0, nextafter(count, 0));
}

static uint64_t to_bits(BenchType type, double value)
{
    Single single = {(float)clamp(value, -FLT_MAX, FLT_MAX)};
    switch (type) {
    case BENCH_F32:
        return single.bits;
    case BENCH_BF16:
        return single.bits >> 16;
    case BENCH_F16:
        return to_half((float)clamp(value, -65504, 65504));
    case BENCH_F8_E5M2:
        return to_half((float)clamp(value, -57344, 57344)) >> 8;
    case BENCH_F8_E4M3:
        return to_e4m3((float)clamp(value, -448, 448));
    default:
        return to_integer(type, value);
    }
}

void element_set(BenchType type, void *elements, size_t index, double value)
{
    if (type == BENCH_F64)
        ((double *)elements)[index] = value;
    else
        element_set_bits(type, elements, index, to_bits(type, value));
}

/* The commonest type is spared the switch. */
static inline double value_at(BenchType type, const void *elements, size_t index)
{
    return type == BENCH_F32 ? ((const float *)elements)[index]
                             : element_value(type, elements, index);
}

bool bytes_are_poison(const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (((const unsigned char *)bytes)[i] != BENCH_POISON)
            return false;
    return true;
}

double elements_mean_magnitude(BenchType type, const void *elements, size_t count, double limit)
{
    double mean = 0, share = 1 / (double)count;
    for (size_t i = 0; i < count; i++) {
        double magnitude = fabs(value_at(type, elements, i));
        mean += magnitude < limit ? magnitude * share : 0;
    }
    return mean;
}

void elements_add_error(BenchType type, const void *actual, const void *wanted, size_t count,
                        double floor, OutputError *error)
{
    double absolute = error->max_abs, relative = error->max_rel;
    for (size_t i = 0; i < count; i++) {
        double right = value_at(type, wanted, i), gap = fabs(value_at(type, actual, i) - right);
        double scale = fabs(right) > floor ? fabs(right) : floor;
        absolute = gap > absolute ? gap : absolute;
        if (gap > relative * scale)
            relative = gap / scale;
    }
    *error = (OutputError){true, absolute, relative};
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
    if (!element_is_real(type)) {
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
