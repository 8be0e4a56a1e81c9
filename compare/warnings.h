/* Reasons to doubt a comparison as a whole. They are warnings, never refusals. */
#ifndef COMPARE_WARNINGS_H
#define COMPARE_WARNINGS_H

#include "common/comparison.h"

void warnings_collect(Arena *arena, Comparison *comparison);

#endif
