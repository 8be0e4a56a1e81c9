#include "runner/builds/cache.h"

#include "common/base/random.h"
#include "common/system/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { KEEP_SECONDS = 30 * 24 * 60 * 60 };

static const char *cache_folder(Arena *arena)
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (cache && *cache == '/')
        return arena_format(arena, "%s/bench-compare/objects", cache);
    return home && *home ? arena_format(arena, "%s/.cache/bench-compare/objects", home) : NULL;
}

static bool copy_file(const char *from, const char *to)
{
    FILE *source = fopen(from, "re"), *target = source ? fopen(to, "we") : NULL;
    bool ok = target;
    char chunk[1 << 16];
    for (size_t got; ok && (got = fread(chunk, 1, sizeof chunk, source)) > 0;)
        ok = fwrite(chunk, 1, got, target) == got;
    ok = ok && !ferror(source);
    if (source)
        fclose(source);
    return target && fclose(target) == 0 && ok;
}

bool cache_fetch(Arena *arena, Digest key, const char *path)
{
    const char *folder = cache_folder(arena);
    const char *kept = folder ? path_from(arena, folder, digest_text(key).text) : NULL;
    if (!kept || !copy_file(kept, path))
        return false;
    utimensat(AT_FDCWD, kept, NULL, 0);
    return true;
}

static void drop_unused(const char *folder)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    struct stat status;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            S_ISREG(status.st_mode) && status.st_mtime < time(NULL) - KEEP_SECONDS)
            unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
}

void cache_keep(Arena *arena, Digest key, const char *path)
{
    const char *folder = cache_folder(arena);
    if (!folder || !files_make_folder(folder, &(Error){0}))
        return;
    const char *draft = arena_format(arena, "%s/draft-%s", folder, random_uid(arena));
    if (!copy_file(path, draft) ||
        rename(draft, path_from(arena, folder, digest_text(key).text)) != 0)
        unlink(draft);
    drop_unused(folder);
}
