/* How two results of one case differ in their attributes, and so in their kernels if known. */
#ifndef COMPARE_EXPLAIN_DIFFERENCES_H
#define COMPARE_EXPLAIN_DIFFERENCES_H

#include "common/model/results.h"

/* Whether it describes the code in brief, rather than how it was timed or each of its kernels. */
bool attribute_is_telling(const char *key);

/* "registers 32 → 96, occupancy 100% → 33%, 128 bytes of local memory", or NULL. Where it can, it
 * says the same for every size of a sweep, so that the rows share a footnote. */
const char *differences_between(Arena *arena, const Case *before, const Case *after);

/* "2× more calls", if two traced cases differ in that by more than the fraction `threshold`; else
 * NULL. Either case may be NULL. */
const char *differences_in_calls(Arena *arena, const Case *before, const Case *after,
                                 double threshold);

#endif
