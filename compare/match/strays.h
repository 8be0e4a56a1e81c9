/* Why cases found no partner: as a rule, a table's column of results was taken for an axis. */
#ifndef COMPARE_MATCH_STRAYS_H
#define COMPARE_MATCH_STRAYS_H

#include "common/model/results.h"

typedef LIST(const Case *) Strays;

/* Advice that names the axes in which the strays differ from their nearest on the other side, or
 * NULL if none is near. */
const char *strays_explain(Arena *arena, const Strays *before, const Strays *after);

#endif
