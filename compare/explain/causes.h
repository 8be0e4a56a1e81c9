/* What may lie behind a row's numbers: how its sides differ, and what limits them. */
#ifndef COMPARE_EXPLAIN_CAUSES_H
#define COMPARE_EXPLAIN_CAUSES_H

#include "common/model/comparison.h"
#include "compare/rules.h"

/* Adds notes to the rows of times, once they are judged, and lists the differences of each that
 * changed. */
void causes_note(Arena *arena, const Comparison *comparison, const Rules *rules);

#endif
