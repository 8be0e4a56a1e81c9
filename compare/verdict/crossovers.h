/* Where along a sweep the better side changes. One noisy point is not a crossover. */
#ifndef COMPARE_VERDICT_CROSSOVERS_H
#define COMPARE_VERDICT_CROSSOVERS_H

#include "common/model/comparison.h"

/* The indices of the last row that moved one way, and of the first that moved the other. */
typedef struct {
    size_t from, to;
} Crossing;
typedef LIST(Crossing) Crossings;

/* +1 or -1 for a row that surely rose or fell, else 0. */
int row_direction(const Row *row);

/* `rows` are judged, and in order of size. */
Crossings crossovers_find(Arena *arena, const Rows *rows);

#endif
