#include "accuracy.h"

#include <math.h>
#include <string.h>

static const double TF32_ROUNDOFF = 0x1p-11;
/* Whatever the type and algorithm, so that a wrong stride or layout cannot pass. */
static const double LOOSEST_TOLERANCE = 0.25;
/* From a typical error to one that no probe should ever reach. */
static const double MARGIN = 16;

/* Integers saturate, and reals overflow. NaN stays. */
static double clamp(double value, const TypeFacts *type)
{
    return value < type->lowest ? type->lowest : value > type->highest ? type->highest : value;
}

Deviation accuracy_measure(const Reference *reference, Type type, const double found[])
{
    const TypeFacts *facts = &type_facts[type];
    Deviation deviation = {0};
    double mean_square = 0;
    for (size_t i = 0; i < reference->count; i++) {
        const Probe *probe = &reference->probes[i];
        double excess =
            fabs(clamp(found[i], facts) - clamp(probe->value, facts)) - facts->grain / 2;
        double error = isnan(excess) ? INFINITY : excess > 0 ? excess / probe->scale : 0;
        mean_square += error * error / (double)reference->count;
        if (error > deviation.worst) {
            deviation.worst = error;
            deviation.worst_probe = i;
        }
    }
    deviation.typical = sqrt(mean_square);
    return deviation;
}

/* By how much the algorithm's change of basis magnifies rounding. Winograd's grows steeply with the
 * filter: with 5 x 5, plain floats keep only two or three digits. */
static double magnification(const Convolution *convolution, Method method)
{
    if (strstr(method_name(convolution, method), "WINOGRAD"))
        return convolution->tensors[FILTER].size[SPACE] > 3 ? 0x1p16 : 0x1p8;
    return strstr(method_name(convolution, method), "FFT") ? 8 : 1;
}

static double error_of_sums(const Convolution *convolution, const Reference *reference,
                            Method method)
{
    const char *name = method_name(convolution, method);
    Type result = convolution->tensors[convolution_result(convolution)].type;
    double roundoff = type_facts[convolution->compute_type].roundoff;
    if (strstr(name, "ALGO_0") || strstr(name, "ALGO_3")) /* these add atomically, in the result */
        roundoff = fmax(roundoff, type_facts[result].roundoff);
    if (roundoff == 0) /* whole numbers are still scaled by alpha and beta as floats */
        roundoff = type_facts[TYPE_FLOAT].roundoff;
    return sqrt(reference->most_terms) * roundoff;
}

double accuracy_tolerance(const Convolution *convolution, const Reference *reference, Method method)
{
    Type input = convolution->tensors[INPUT].type;
    Type result = convolution->tensors[convolution_result(convolution)].type;
    double operands =
        input == TYPE_FLOAT && method.math != MATH_FMA ? TF32_ROUNDOFF : type_facts[input].roundoff;
    double typical = magnification(convolution, method) * operands +
                     error_of_sums(convolution, reference, method) + type_facts[result].roundoff;
    return fmin(MARGIN * typical, LOOSEST_TOLERANCE);
}

bool accuracy_lost_in_sums(const Convolution *convolution, const Reference *reference,
                           Method method, Deviation deviation)
{
    double of_sums = error_of_sums(convolution, reference, method);
    return MARGIN * of_sums > LOOSEST_TOLERANCE && deviation.typical <= 2 * of_sums;
}

/* Rounding both factors to TF32 leaves about half of its roundoff. Floats leave far less, unless
 * the algorithm magnifies it. */
bool accuracy_shows_tf32(const Convolution *convolution, Method method, Deviation deviation)
{
    double of_floats = 2 * magnification(convolution, method) * type_facts[TYPE_FLOAT].roundoff;
    return method.math != MATH_FMA && deviation.typical > fmax(TF32_ROUNDOFF / 6, of_floats);
}
