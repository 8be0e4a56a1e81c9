/* Asking git. Nothing here changes the user's repository, not even its index. */
#ifndef RUNNER_BUILDS_GIT_GIT_H
#define RUNNER_BUILDS_GIT_GIT_H

#include "common/base/error.h"
#include "common/base/text.h"

/* Runs `git ARGUMENTS` in `folder`, and gives its output less a final newline; `bytes` is NULL if
 * it failed. An `index` that is not NULL is used in place of the repository's own. */
#define GIT(arena, folder, index, error, ...) \
    git_run(arena, folder, index, (const char *[]){__VA_ARGS__, NULL}, error)
Text git_run(Arena *arena, const char *folder, const char *index, const char *const *arguments,
             Error *error);

/* The records of output that -z has separated by NUL. */
Words git_records(Text output);

/* The variables with which a calling git, as in a hook, would point a child at its own repository.
 */
Words git_variables(Arena *arena);

typedef struct {
    const char *commit; /* NULL outside a repository, or without git */
    bool dirty;         /* tracked files differ from the commit */
} Revision;

/* Of the work tree that holds `folder`. */
Revision git_revision(Arena *arena, const char *folder);

#endif
