/* Reasons to doubt a comparison as a whole. They are warnings, never refusals. */
#ifndef COMPARE_VERDICT_WARNINGS_H
#define COMPARE_VERDICT_WARNINGS_H

#include "common/model/comparison.h"

void warnings_collect(Arena *arena, Comparison *comparison);

#endif
