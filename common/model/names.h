/* Case names and the axes in them, both ways: "fill/type=int/elements=1024". */
#ifndef COMMON_MODEL_NAMES_H
#define COMMON_MODEL_NAMES_H

#include "common/model/results.h"

const char *name_from_axes(Arena *arena, const char *benchmark, const Axes *axes);

/* An alias: the same for axes in any order and any letter case. */
const char *name_in_any_order(Arena *arena, const char *benchmark, const Axes *axes);

/* Adds the axes that `name` holds, and gives its benchmark. Parts are cut at slashes outside
 * brackets, and read as "size=4kB", "size:4096", or a bare value, whose axis is arg1, arg2... */
const char *name_to_axes(Arena *arena, const char *name, Axes *axes);

/* The case of this name. If it is new, it is added with the axes that the name holds. */
Case *run_case_by_name(Run *run, const char *name);

/* Where cases would share a name, the first keeps it, and the next are "name#2", "name#3"... */
const char *name_numbered(Arena *arena, const char *name, size_t ordinal);
/* The ordinal for a new case of this name: 1, unless the run has such a case already. */
size_t run_claim_ordinal(Run *run, const char *name);

#endif
