/* How far a convolution's result is from the reference, and how far rounding can take it. Both are
 * fractions of a probe's scale, in which a wrong stride or layout is off by more than 1. */
#ifndef CUDNN_SUITE_ACCURACY_H
#define CUDNN_SUITE_ACCURACY_H

#include "reference.h"

typedef struct {
    double worst; /* infinite if an element is NaN */
    double typical;
    size_t worst_probe;
} Deviation;

/* `found` has the result's element at each probe. */
Deviation accuracy_measure(const Reference *reference, Type type, const double found[]);

/* For the algorithm and math type that really ran. */
double accuracy_tolerance(const Convolution *convolution, const Reference *reference, int algorithm,
                          Math math);

/* Where TF32 is allowed, cuDNN does not say whether it was used. But the deviation does. */
bool accuracy_shows_tf32(Deviation deviation, Math math);

#endif
