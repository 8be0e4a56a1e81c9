/* The random numbers with which inputs start. */
#ifndef RUNNER_WORKER_ELEMENTS_DISTRIBUTIONS_H
#define RUNNER_WORKER_ELEMENTS_DISTRIBUTIONS_H

#include "common/base/random.h"
#include "kernels/bench.h"

typedef enum {
    DISTRIBUTION_DEFAULT, /* reals in [-1, 1), integers in [0, 255]; for 8-bit integers, any */
    DISTRIBUTION_UNIFORM,
    DISTRIBUTION_NORMAL,
    DISTRIBUTION_FULL_RANGE,
    DISTRIBUTION_UNIQUE,
} DistributionKind;

typedef struct {
    DistributionKind kind;
    double start, scale; /* the low end and the width; or the mean and the standard deviation */
} Distribution;

void distribution_fill(Distribution distribution, BenchType type, void *elements, size_t count,
                       Random *random);

#endif
