/* The user's repositories, and the small ones that checkouts get so that a build can ask git what
 * it is building. */
#ifndef RUNNER_BUILDS_GIT_REPOSITORY_H
#define RUNNER_BUILDS_GIT_REPOSITORY_H

#include "common/base/error.h"

/* One of the user's. `tree` is NULL for a submodule that is not checked out just now. */
typedef struct {
    const char *git_folder, *tree;
} Repository;

/* `git_folder` is NULL if there is none. */
Repository repository_at(Arena *arena, const char *tree, Error *error);
/* The option that has git use it. */
const char *repository_option(Arena *arena, Repository repository);

/* Makes `target` a repository without files that is at `commit`, and has the history, branches and
 * tags of `source`. It shares that one's objects. */
bool repository_start(Arena *arena, Repository source, const char *commit, const char *target,
                      Error *error);

#endif
