/* Whether builds can share a process. dlopen does not keep two libraries apart: the second may
 * quietly run the first one's code, and any change would then read as `same`. */
#ifndef RUNNER_BUILDS_ISOLATION_H
#define RUNNER_BUILDS_ISOLATION_H

#include "runner/builds/build.h"

/* NULL if each build is sure to run its own code, else why that cannot be guaranteed. */
const char *isolation_hazard(Arena *arena, const Builds *builds);

/* A function or library of the module's own for which it would get the worker's, such as the C
 * library's, or else NULL. `needed` is what it loads. A bound module, as -Bsymbolic makes it, keeps
 * what it defines itself. */
const char *isolation_shadowed(Arena *arena, const Build *build, const char *path,
                               const Properties *needed, bool is_bound);

#endif
