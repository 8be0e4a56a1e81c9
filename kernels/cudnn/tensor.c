#include "tensor.h"

#include <float.h>
#include <math.h>
#include <string.h>

const TypeFacts type_facts[] = {
    [TYPE_FLOAT] = {BENCH_F32, 4, 0x1p-24, FLT_MIN, -FLT_MAX, FLT_MAX},
    [TYPE_DOUBLE] = {BENCH_F64, 8, 0x1p-53, DBL_MIN, -DBL_MAX, DBL_MAX},
    [TYPE_HALF] = {BENCH_F16, 2, 0x1p-11, 0x1p-24, -65504, 65504},
    [TYPE_BFLOAT16] = {BENCH_BF16, 2, 0x1p-8, FLT_MIN, -0x1.fep127, 0x1.fep127},
    [TYPE_INT8] = {BENCH_I8, 1, 0, 1, INT8_MIN, INT8_MAX},
    [TYPE_INT32] = {BENCH_I32, 4, 0, 1, INT32_MIN, INT32_MAX},
    [TYPE_INT8X4] = {BENCH_I8, 1, 0, 1, INT8_MIN, INT8_MAX},
};

static float float_from_bits(uint32_t bits)
{
    union {
        uint32_t bits;
        float real;
    } both = {bits};
    return both.real;
}

static double from_half(uint16_t bits)
{
    enum { SIGN = 0x8000, INFINITE = 0x7c00 };
    uint32_t rest = bits & (SIGN - 1U);
    double magnitude = rest < INFINITE    ? float_from_bits(rest << 13) * 0x1p112
                       : rest == INFINITE ? INFINITY
                                          : NAN;
    return bits & SIGN ? -magnitude : magnitude;
}

double type_load(Type type, const void *elements, size_t index)
{
    switch (type) {
    case TYPE_FLOAT:
        return ((const float *)elements)[index];
    case TYPE_DOUBLE:
        return ((const double *)elements)[index];
    case TYPE_HALF:
        return from_half(((const uint16_t *)elements)[index]);
    case TYPE_BFLOAT16:
        return float_from_bits((uint32_t)((const uint16_t *)elements)[index] << 16);
    case TYPE_INT8:
    case TYPE_INT8X4:
        return ((const int8_t *)elements)[index];
    case TYPE_INT32:
        return ((const int32_t *)elements)[index];
    }
    return NAN;
}

void type_set_exponent(Type type, void *elements, size_t count, int exponent)
{
    const TypeFacts *facts = &type_facts[type];
    if (facts->roundoff == 0)
        return;
    int fraction_bits = -ilogb(facts->roundoff) - 1, bias = ilogb(facts->highest);
    uint64_t mask = (uint64_t)(2 * bias + 1) << fraction_bits;
    uint64_t field = (uint64_t)fmin(fmax((double)exponent + bias, 1), 2 * bias) << fraction_bits;
    for (char *element = elements; count-- > 0; element += facts->bytes) {
        uint64_t bits = 0; /* every host of a CUDA device is little-endian */
        memcpy(&bits, element, facts->bytes);
        bits = (bits & ~mask) | field;
        memcpy(element, &bits, facts->bytes);
    }
}

static int lanes_of(const Tensor *tensor, int dimension)
{
    return tensor->layout == LAYOUT_VECT_C && dimension == CHANNELS ? VECTOR_LANES : 1;
}

void tensor_lay_out(Tensor *tensor)
{
    if (tensor->layout == LAYOUT_STRIDED)
        return;
    bool channels_last = tensor->layout == LAYOUT_NHWC;
    int channels = tensor->size[CHANNELS], lanes = lanes_of(tensor, CHANNELS);
    int step = channels_last ? channels : lanes;
    for (int d = tensor->rank - 1; d >= SPACE; d--) {
        tensor->stride[d] = step;
        step *= tensor->size[d];
    }
    tensor->stride[CHANNELS] = channels_last ? 1 : step;
    tensor->stride[BATCH] = channels_last ? step : step * (channels / lanes);
}

double tensor_elements(const Tensor *tensor)
{
    double count = 1;
    for (int d = 0; d < tensor->rank; d++)
        count *= tensor->size[d];
    return count;
}

double tensor_span(const Tensor *tensor)
{
    double last = 0;
    for (int d = 0; d < tensor->rank; d++)
        last += (double)tensor_offset(tensor, d, tensor->size[d] - 1);
    return last + 1;
}

bool tensor_is_nested(const Tensor *tensor)
{
    for (int outer = 0; outer < tensor->rank; outer++) {
        double reach = 0;
        for (int d = 0; d < tensor->rank; d++)
            if (d != outer && tensor->stride[d] <= tensor->stride[outer])
                reach += (double)tensor_offset(tensor, d, tensor->size[d] - 1);
        if (tensor->size[outer] > 1 && reach >= tensor->stride[outer])
            return false;
    }
    return true;
}

size_t tensor_offset(const Tensor *tensor, int dimension, int64_t coordinate)
{
    int64_t stride = tensor->stride[dimension];
    if (lanes_of(tensor, dimension) == 1)
        return (size_t)(coordinate * stride);
    return (size_t)(coordinate / VECTOR_LANES * stride + coordinate % VECTOR_LANES);
}
