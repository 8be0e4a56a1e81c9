/* Whether builds can share a process. dlopen does not keep two libraries apart: the second may
 * quietly run the first one's code, and any change would then read as `same`. */
#ifndef RUNNER_BUILDS_ISOLATION_H
#define RUNNER_BUILDS_ISOLATION_H

#include "runner/builds/build.h"

/* NULL if each build is sure to run its own code, else why that cannot be guaranteed. */
const char *isolation_hazard(Arena *arena, const Builds *builds);

#endif
