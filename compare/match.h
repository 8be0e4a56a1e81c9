/* Joins two runs into rows, so that every case of either side is accounted for. */
#ifndef COMPARE_MATCH_H
#define COMPARE_MATCH_H

#include "common/comparison.h"
#include "common/error.h"
#include "compare/rules.h"

/* Makes a row, not yet judged, for each chosen metric of each case that passes the filter. Fails
 * if that leaves nothing to compare. */
bool match_rows(Arena *arena, const Side *before, const Side *after, const Rules *rules, Rows *rows,
                Error *error);

/* A row for one metric of the same two cases as `model`, or NULL if neither has that metric. */
Row *match_sibling(Arena *arena, const Row *model, const char *metric);

#endif
