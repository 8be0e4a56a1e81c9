/* Finds each benchmark's size axis, and gathers the rows that differ only along it. */
#ifndef COMPARE_VERDICT_SWEEPS_H
#define COMPARE_VERDICT_SWEEPS_H

#include "common/model/comparison.h"

/* Fills in the sweeps of a judged comparison, and reorders its rows: by metric and benchmark, in
 * order of first appearance, with each sweep's rows together by rising size. */
void sweeps_find(Arena *arena, Comparison *comparison);

#endif
