/* How the sides of a row differ, in a line. */
#ifndef REPORTS_LAYOUT_DIFFERENCE_TEXT_H
#define REPORTS_LAYOUT_DIFFERENCE_TEXT_H

#include "common/model/comparison.h"

/* "registers 32 → 96, occupancy 100% → 33%, 128 bytes of local memory". Where it can, it says the
 * same for every size of a sweep, so that the rows share a footnote. */
const char *difference_text(Arena *arena, const Row *row);

/* "2× more calls" */
const char *difference_in_calls_text(Arena *arena, double before, double after);

#endif
