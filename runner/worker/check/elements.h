/* The types of a buffer's elements: their sizes, random values, and comparison. */
#ifndef RUNNER_WORKER_CHECK_ELEMENTS_H
#define RUNNER_WORKER_CHECK_ELEMENTS_H

#include "common/base/random.h"
#include "kernels/bench.h"

bool element_type_exists(BenchType type);
size_t element_size(BenchType type);
/* 0 for an integer type. */
double element_default_tolerance(BenchType type);
double element_value(BenchType type, const void *elements, size_t index);

/* Reals in [-1, 1), integers in [0, 255]; for one-byte types, any byte. */
void elements_randomise(BenchType type, void *elements, size_t count, Random *random);
/* Over the finite elements. */
double elements_mean_magnitude(BenchType type, const void *elements, size_t count);

/* A real may be off by `fraction` of its wanted value, or of `floor` if that is larger. */
typedef struct {
    double fraction, floor;
} Tolerance;

/* The index of the first element that is not as wanted, or `count`. NaN is never as wanted. */
size_t elements_find_mismatch(BenchType type, const void *actual, const void *wanted, size_t count,
                              Tolerance tolerance);

#endif
