#include "runner/builds/git/lfs.h"

#include "common/system/files.h"
#include "runner/builds/git/git.h"

#include <stdio.h>
#include <stdlib.h>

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

static Words find_pointers(Arena *arena, const char *checkout)
{
    Words filtered = git_records(
        GIT(arena, checkout, NULL, &(Error){0}, "ls-files", "-z", ":(attr:filter=lfs)"));
    Words pointers = {0};
    LIST_EACH (path, &filtered)
        if (is_pointer(path_from(arena, checkout, *path)))
            LIST_PUSH(arena, &pointers, *path);
    return pointers;
}

void lfs_warn_of_pointers(Arena *arena, const char *checkout, Words *warnings)
{
    Words pointers = find_pointers(arena, checkout);
    if (!pointers.count)
        return;
    Text warning = text_new(arena);
    text_printf(&warning, "Git LFS left only a pointer in place of %s", pointers.items[0]);
    size_t others = pointers.count - 1;
    if (others)
        text_printf(&warning, " and %zu other file%s", others, plural(others));
    text_printf(&warning, ": if the benchmark reads such a file, %s",
                getenv("GIT_LFS_SKIP_SMUDGE")
                    ? "unset GIT_LFS_SKIP_SMUDGE"
                    : "run `git lfs fetch origin COMMIT` for both commits");
    LIST_PUSH(arena, warnings, warning.bytes);
}
