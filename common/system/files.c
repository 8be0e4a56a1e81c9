#include "common/system/files.h"

#include "common/base/text.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 32 };

const char *files_temporary_folder(Arena *arena, Error *error)
{
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : P_tmpdir;
    char *folder = arena_format(arena, "%s/bench-run.XXXXXX", parent);
    if (mkdtemp(folder))
        return path_resolve(arena, folder);
    error_environment(error, "cannot make a folder in %s (see TMPDIR): %s", parent,
                      strerror(errno));
    return NULL;
}

static int unlock_folder(const char *path, UNUSED const struct stat *status, int kind,
                         UNUSED struct FTW *walk)
{
    if (kind == FTW_D)
        chmod(path, S_IRWXU);
    return 0;
}

static int remove_entry(const char *path, UNUSED const struct stat *status, UNUSED int kind,
                        UNUSED struct FTW *walk)
{
    remove(path);
    return 0;
}

void files_remove(const char *folder)
{
    if (!folder)
        return;
    nftw(folder, unlock_folder, OPEN_FOLDERS, FTW_PHYS); /* some builds write-protect theirs */
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_PHYS | FTW_DEPTH);
}

bool files_make_folder(const char *path, Error *error)
{
    char parent[PATH_MAX];
    snprintf(parent, sizeof parent, "%s", path);
    if (path_exists(path))
        return true;
    const char *above = dirname(parent);
    if (!text_equal(above, path) && !files_make_folder(above, error))
        return false;
    return mkdir(path, 0777) == 0 || errno == EEXIST || error_system(error, "cannot make %s", path);
}

bool files_write(const char *path, const char *bytes, size_t count, Error *error)
{
    FILE *file = fopen(path, "we");
    bool ok = file && fwrite(bytes, 1, count, file) == count;
    return (file && fclose(file) == 0 && ok) || error_system(error, "cannot write %s", path);
}

const char *path_from(Arena *arena, const char *folder, const char *path)
{
    return folder && *path != '/' ? arena_format(arena, "%s/%s", folder, path) : path;
}

const char *path_resolve(Arena *arena, const char *path)
{
    char resolved[PATH_MAX];
    return arena_text(arena, realpath(path, resolved));
}

const char *path_folder(Arena *arena, const char *path)
{
    return dirname(arena_text(arena, path));
}

const char *path_stem(Arena *arena, const char *words, size_t longest, const char *otherwise)
{
    Text stem = text_new(arena);
    for (const char *c = words; *c && stem.length < longest; c++) {
        if (!isalnum((unsigned char)*c))
            continue;
        if (c > words && !isalnum((unsigned char)c[-1]))
            text_separate(&stem, "-");
        text_add_slice(&stem, &(char){(char)tolower((unsigned char)*c)}, 1);
    }
    return stem.length ? stem.bytes : otherwise;
}

bool path_is_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return text_starts_with(path, folder) && (path[length] == '/' || !path[length] || length == 1);
}

bool path_exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

bool path_is_writable(Arena *arena, const char *path)
{
    return access(path_exists(path) ? path : path_folder(arena, path), W_OK) == 0;
}

bool path_is_program(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || access(path, X_OK) != 0)
        return false;
    char start[5] = "";
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return true; /* it may be run, but not read */
    bool known = read(file, start, sizeof start - 1) > 0 &&
                 (text_equal(start, "\177ELF") || text_starts_with(start, "#!"));
    close(file);
    return known;
}
