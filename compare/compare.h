/* Two runs in, one finished comparison out. */
#ifndef COMPARE_COMPARE_H
#define COMPARE_COMPARE_H

#include "common/base/error.h"
#include "common/model/comparison.h"
#include "compare/rules.h"

/* The comparison lives in `arena`, and points into the runs. */
Comparison *compare_sides(Arena *arena, Side before, Side after, const Rules *given, Error *error);

#endif
