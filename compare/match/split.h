/* --by: turns the values of one axis into the sides. */
#ifndef COMPARE_MATCH_SPLIT_H
#define COMPARE_MATCH_SPLIT_H

#include "common/base/error.h"
#include "common/model/comparison.h"

/* Adds one run to `parts` for each value of the axis, in order of first appearance. Their cases
 * lack that axis, and so match. The parts point into `whole`, which must outlive them. */
bool split_by_axis(Arena *arena, const Run *whole, const char *axis, Runs *parts, Error *error);

/* Whether two runs were cut from one. */
bool split_from_one(const Run *a, const Run *b);

/* A case that was measured at only one of the two values was neither added nor removed. Its rows
 * go, with a warning, unless it failed or no others would be left. */
void split_drop_lone_rows(Arena *arena, Comparison *comparison);

#endif
