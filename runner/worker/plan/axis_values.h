/* The values of an axis, as --axis and bench_axis write them: "char,int", "1K:128M:x8,1000". */
#ifndef RUNNER_WORKER_PLAN_AXIS_VALUES_H
#define RUNNER_WORKER_PLAN_AXIS_VALUES_H

#include "common/base/error.h"
#include "kernels/bench.h"

enum { MOST_CASES = 100000 };

/* Adds the values that one item stands for to `values`, each once and in its one proper spelling:
 * "1K" is "1024". For a numeric type the item may be a range, FIRST:LAST:xFACTOR or
 * FIRST:LAST:+STEP, which stops at or before LAST. `choices` are those of a BENCH_CHOICE, or NULL
 * to take any word. */
bool axis_values_add(Arena *arena, BenchAxisType type, const Words *choices, const char *item,
                     Words *values, Error *error);

#endif
