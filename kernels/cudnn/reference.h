/* A convolution's right result at sampled points, in double precision on the CPU. */
#ifndef CUDNN_SUITE_REFERENCE_H
#define CUDNN_SUITE_REFERENCE_H

#include "convolution.h"

/* Where sums are long there are fewer probes, so that a reference takes milliseconds. */
enum { FEWEST_PROBES = 8, MOST_PROBES = 256 };

typedef struct {
    size_t offset; /* in the result */
    double value;
    /* The root of the sum of the terms' squares, or the probes' typical one if that is larger.
     * Rounding errors grow with this, however much of the sum happens to cancel. */
    double scale;
    double terms; /* in its sum */
} Probe;

typedef struct {
    Probe probes[MOST_PROBES]; /* by rising offset */
    size_t count;
    double most_terms; /* in one probe's sum */
} Reference;

/* Readies a tensor's random elements for the check, so that a mistake in any factor shows. */
void reference_fit_elements(const Convolution *convolution, Operand operand, void *elements);

/* `data` holds each tensor's elements; the result's are read only if beta is not 0. The first and
 * last elements are always probed, and edges often. False if memory runs out. */
bool reference_compute(Reference *reference, const Convolution *convolution,
                       const void *const data[OPERANDS], uint64_t seed);

#endif
