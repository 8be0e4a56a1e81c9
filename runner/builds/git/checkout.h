/* Copies of the user's sources, to build in. The user's tree and index are only ever read. */
#ifndef RUNNER_BUILDS_GIT_CHECKOUT_H
#define RUNNER_BUILDS_GIT_CHECKOUT_H

#include "common/base/error.h"

/* Fills the new folder `target` with a commit of the repository at `tree`, and with the commits
 * that it names of those submodules that the user has. */
bool checkout_commit(Arena *arena, const char *tree, const char *commit, const char *target,
                     Words *warnings, Error *error);

/* Fills `target` with the working tree as it is, less what git ignores. */
bool checkout_working_tree(Arena *arena, const char *tree, const char *target, Error *error);

#endif
