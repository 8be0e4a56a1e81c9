#include "runner/builds/kinds/command.h"

#include "common/system/files.h"

#include <string.h>

/* A file of the work tree that the revision has too. One that it lacks, such as a data set or an
 * environment's interpreter, is no part of the change. */
static bool has_own_copy(const Build *build, const char *path)
{
    Arena *arena = build->arena;
    const char *resolved = *path == '/' ? path_resolve(arena, path) : NULL;
    LIST_EACH (tree, &build->forbidden)
        if (resolved && path_is_within(resolved, *tree) &&
            path_exists(arena_format(arena, "%s%s", build->root, resolved + strlen(*tree))))
            return true;
    return false;
}

bool command_add(Build *build, Error *error)
{
    const char *program = build->program = build->command.items[0];
    if (build->root && strchr(program, '/') &&
        !path_exists(path_from(build->arena, build->start, program)))
        return error_input(error,
                           "%s: the checkout has no %s. --build can make it; or if both sides are "
                           "to share it, give its absolute path",
                           build->source, program);
    LIST_EACH (word, &build->command)
        if (has_own_copy(build, *word) && !build_add_input(build, "path", *word, error))
            return false;
    return true;
}
