#include "runner/builds/git/copy.h"

#include "common/system/files.h"
#include "common/system/process.h"

static bool run_cp(Arena *arena, const char *const *argv, const char *folder, Error *error)
{
    Captured cp;
    return process_capture(arena, (Command){.argv = argv, .folder = folder}, "", &cp, error) &&
           (cp.status == 0 || error_environment(error, "%s", text_trim(cp.errors.bytes)));
}

bool copy_paths(Arena *arena, const char *from, const Words *paths, const char *to, Error *error)
{
    enum { PATHS_AT_ONCE = 200 }; /* far within any limit on a command's length */
    for (size_t first = 0; first < paths->count; first += PATHS_AT_ONCE) {
        Words argv = words_split(arena, "cp --archive --force --reflink=auto --parents -t", ' ');
        LIST_PUSH(arena, &argv, to);
        LIST_PUSH(arena, &argv, "--");
        for (size_t i = first; i < paths->count && i < first + PATHS_AT_ONCE; i++)
            LIST_PUSH(arena, &argv, paths->items[i]);
        LIST_PUSH(arena, &argv, NULL);
        if (!run_cp(arena, argv.items, from, error))
            return false;
    }
    return true;
}

bool copy_file(Arena *arena, const char *from, const char *to, Error *error)
{
    return files_make_folder(path_folder(arena, to), error) &&
           run_cp(arena, TEXTS("cp", "--", from, to), NULL, error);
}
