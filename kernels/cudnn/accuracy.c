#include "accuracy.h"

#include <math.h>
#include <string.h>

static const double TF32_ROUNDOFF = 0x1p-11;
/* Whatever the type and algorithm, so that a wrong stride or layout cannot pass. */
static const double LOOSEST_TOLERANCE = 0.25;
/* From a typical error to one that no probe should ever reach. */
static const double MARGIN = 8;

/* Integers saturate, and reals overflow. NaN stays. */
static double clamp(double value, const TypeFacts *type)
{
    return value < type->lowest ? type->lowest : value > type->highest ? type->highest : value;
}

Deviation accuracy_measure(const Reference *reference, Type type, const double found[])
{
    const TypeFacts *facts = &type_facts[type];
    Deviation deviation = {0};
    for (size_t i = 0; i < reference->count; i++) {
        const Probe *probe = &reference->probes[i];
        double excess =
            fabs(clamp(found[i], facts) - clamp(probe->value, facts)) - facts->grain / 2;
        double error = isnan(excess) ? INFINITY : excess > 0 ? excess / probe->scale : 0;
        deviation.typical = hypot(deviation.typical, error / sqrt((double)reference->count));
        if (error > deviation.worst) {
            deviation.worst = error;
            deviation.worst_probe = i;
        }
    }
    return deviation;
}

/* By how much the algorithm's change of basis magnifies the rounding of its operands. */
static double magnification(const char *algorithm)
{
    return strstr(algorithm, "WINOGRAD") ? 256 : strstr(algorithm, "FFT") ? 8 : 1;
}

/* These add their partial sums atomically, and so in the result's own type. */
static bool sums_in_result(const char *algorithm)
{
    return strstr(algorithm, "ALGO_0") || strstr(algorithm, "ALGO_3");
}

double accuracy_tolerance(const Convolution *convolution, const Reference *reference, int algorithm,
                          Math math)
{
    const char *name = algorithm_names[convolution->direction][algorithm];
    Type input = convolution->tensors[INPUT].type;
    Type result = convolution->tensors[convolution_result(convolution)].type;
    double operands =
        input == TYPE_FLOAT && math != MATH_FMA ? TF32_ROUNDOFF : type_facts[input].roundoff;
    double sums = type_facts[convolution->compute_type].roundoff;
    if (sums_in_result(name))
        sums = fmax(sums, type_facts[result].roundoff);
    if (sums == 0) /* whole numbers are still scaled by alpha and beta as floats */
        sums = type_facts[TYPE_FLOAT].roundoff;
    double typical = magnification(name) * operands + sqrt(reference->most_terms) * sums +
                     type_facts[result].roundoff;
    return fmin(MARGIN * typical, LOOSEST_TOLERANCE);
}

/* Rounding both factors to TF32 leaves about half a roundoff; float's own sums leave far less. */
bool accuracy_shows_tf32(Deviation deviation, Math math)
{
    return math != MATH_FMA && deviation.typical > TF32_ROUNDOFF / 6;
}
