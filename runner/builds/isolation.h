/* Whether builds can share a process. dlopen does not keep two libraries apart: the second may
 * quietly run the first one's code, and any change would then read as `same`. */
#ifndef RUNNER_BUILDS_ISOLATION_H
#define RUNNER_BUILDS_ISOLATION_H

#include "runner/builds/build.h"

/* NULL if each build is sure to run its own code, else why that cannot be guaranteed. */
const char *isolation_hazard(Arena *arena, const Builds *builds);

/* What would go wrong when the worker loads a module. */
typedef struct {
    /* A function or library of the module's own for which it would get the worker's, such as the C
     * library's; or NULL. */
    const char *shadowed;
    Words missing; /* a bound module's symbols that nothing defines */
} Binding;

/* `needed` is what the module loads. A bound module, as -Bsymbolic makes it, keeps what it defines
 * itself. */
Binding isolation_bind(Arena *arena, const Build *build, const char *path, const Properties *needed,
                       bool is_bound);

#endif
