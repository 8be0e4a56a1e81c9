#include "runner/builds/build.h"

#include "common/cli/notice.h"
#include "common/system/files.h"
#include "runner/builds/linkage.h"
#include "runner/home.h"

static bool is_within_any(Arena *arena, const char *path, const Words *folders)
{
    LIST_EACH (folder, folders) {
        const char *resolved = path_resolve(arena, *folder);
        if (resolved && path_is_within(path, resolved))
            return true;
    }
    return false;
}

static bool is_forbidden(const Build *build, const char *path)
{
    return is_within_any(build->arena, path, &build->forbidden) &&
           !is_within_any(build->arena, path, &build->allowed) &&
           !path_is_within(path, build->folder);
}

/* These may differ from node to node of one job, and are nobody's change. */
static bool is_the_systems(const char *path)
{
    static const char *const folders[] = {
        "/usr/include", "/usr/lib",        "/usr/lib64",       "/lib",
        "/lib64",       "/usr/local/cuda", "/usr/local/nvidia"};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (path_is_within(path, folders[i]))
            return true;
    return text_starts_with(path, "/usr/local/cuda-");
}

const char *build_describe(const Build *build)
{
    const Words *command = &build->command;
    if (command->count)
        return text_command_line(build->arena, (int)command->count, (char *const *)command->items);
    return build->files.count ? words_join(build->arena, &build->files, ", ")
                              : "the built-in experiments";
}

void build_warn(Build *build, const char *warning)
{
    LIST_PUSH(build->arena, &build->warnings, warning);
    notice("warning: %s", warning);
}

bool build_add_input(Build *build, const char *kind, const char *path, Error *error)
{
    Arena *arena = build->arena;
    const char *resolved = path_resolve(arena, path_from(arena, build->root, path));
    if (!resolved || (text_ends_with(resolved, "/bench.h") &&
                      path_is_within(resolved, home_path(arena, INCLUDE_FOLDER))))
        return true;
    if (!is_the_systems(resolved))
        words_add_once(arena, &build->inputs, resolved);
    return !is_forbidden(build, resolved) ||
           error_input(error,
                       "%s takes the %s %s from your working tree, not from its own checkout, so "
                       "both sides could be the same code. Give paths relative to the repository's "
                       "root; or if the sides are meant to share it, name its folder with --allow",
                       build->source, kind, resolved);
}

bool build_add_libraries(Build *build, const char *path, Properties *libraries, Error *error)
{
    if (build->is_profiled)
        return true;
    /* A script has none, and a file that cannot be read will say why when it is run. */
    linkage_libraries(build->arena, path, &build->environment, libraries, &(Error){0});
    LIST_EACH (library, libraries)
        if (!build_add_input(build, "library", library->value, error))
            return false;
    return true;
}
