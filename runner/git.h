/* What bench-run asks of git. */
#ifndef RUNNER_GIT_H
#define RUNNER_GIT_H

#include "common/memory.h"

#include <stdbool.h>

typedef struct {
    const char *commit; /* NULL outside a repository, or without git */
    bool dirty;         /* tracked files differ from the commit */
} Revision;

/* Of the work tree that holds `folder`. It changes nothing there, not even the index. */
Revision git_revision(Arena *arena, const char *folder);

#endif
