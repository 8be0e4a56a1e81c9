/* How two results of one case differ in their attributes and their kernels. */
#ifndef COMPARE_EXPLAIN_DIFFERENCES_H
#define COMPARE_EXPLAIN_DIFFERENCES_H

#include "common/model/comparison.h"

/* Whether it describes the code, rather than how that was timed. */
bool attribute_is_telling(const char *key);

/* The weightiest come first. */
Differences differences_between(Arena *arena, const Case *before, const Case *after);

#endif
