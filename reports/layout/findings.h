/* What all of a command's comparisons have between them. */
#ifndef REPORTS_LAYOUT_FINDINGS_H
#define REPORTS_LAYOUT_FINDINGS_H

#include "common/model/comparison.h"

typedef LIST(const Side *) Sides;

/* The first side, and then each that is compared with it. */
Sides findings_sides(Arena *arena, const Findings *findings);
/* The commands that measured the sides and compared them, each once. */
Words findings_commands(Arena *arena, const Findings *findings);
/* The axes that get a column where all rows share one sheet. Names hold any that are left over. */
Words findings_axes(Arena *arena, const Findings *findings);

#endif
