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

double accuracy_tolerance(const Convolution *convolution, const Reference *reference,
                          Method method);

/* Whether rounding alone explains a deviation beyond the tolerance: long sums of 16-bit reals can
 * lose every digit. Such a result is no fault, but nor can it be told from a wrong one. */
bool accuracy_lost_in_sums(const Convolution *convolution, const Reference *reference,
                           Method method, Deviation deviation);

/* Where TF32 is allowed, cuDNN does not say whether it was used. But the deviation does. */
bool accuracy_shows_tf32(const Convolution *convolution, Method method, Deviation deviation);

#endif
