#include "runner/builds/git/lfs.h"

#include "common/base/files.h"
#include "runner/builds/git/git.h"

#include <stdio.h>

static bool is_pointer(const char *path)
{
    static const char SIGNATURE[] = "version https://git-lfs.github.com/spec/";
    char start[sizeof SIGNATURE];
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool matches = fgets(start, sizeof start, file) && text_equal(start, SIGNATURE);
    fclose(file);
    return matches;
}

Words lfs_pointers(Arena *arena, const char *checkout)
{
    Words filtered = git_records(
        GIT(arena, checkout, NULL, &(Error){0}, "ls-files", "-z", ":(attr:filter=lfs)"));
    Words pointers = {0};
    LIST_EACH (path, &filtered)
        if (is_pointer(path_from(arena, checkout, *path)))
            LIST_PUSH(arena, &pointers, *path);
    return pointers;
}
