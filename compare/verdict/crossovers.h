/* Where along a sweep the better side changes. One noisy point is not a crossover. */
#ifndef COMPARE_VERDICT_CROSSOVERS_H
#define COMPARE_VERDICT_CROSSOVERS_H

#include "common/model/comparison.h"

/* `rows` are judged, and in order of size. */
Crossovers crossovers_find(Arena *arena, const Rows *rows);

#endif
