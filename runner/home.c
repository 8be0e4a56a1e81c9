#include "runner/home.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

const char *home_path(Arena *arena, const char *relative)
{
    char folder[PATH_MAX], resolved[PATH_MAX];
    if (!realpath("/proc/self/exe", folder))
        return relative;
    *strrchr(folder, '/') = '\0';
    const char *path = arena_format(arena, "%s/%s", folder, relative);
    return realpath(path, resolved) ? arena_text(arena, resolved) : path;
}
