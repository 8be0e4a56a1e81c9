#include "runner/schedule/resume_file.h"

#include "common/system/files.h"
#include "db/store/fingerprint.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NULL for a user without a home, or in a folder that is gone. */
static const char *resume_file_path(Arena *arena, const char *job, size_t shard)
{
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (!state || *state != '/')
        state = home && *home ? path_from(arena, home, ".local/state") : NULL;
    const char *here = path_resolve(arena, ".");
    if (!state || !here)
        return NULL;
    Fingerprint key = {0};
    fingerprint_add_text(&key, here);
    fingerprint_add_text(&key, job);
    fingerprint_add(&key, &shard, sizeof shard);
    return arena_format(arena, "%s/bench-compare/%s", state, fingerprint_text(key).text);
}

void resume_file_write(Arena *arena, const char *job, size_t shard, const char *command)
{
    const char *path = resume_file_path(arena, job, shard);
    if (path && files_make_folder(path_folder(arena, path), &(Error){0}))
        files_write(path, command, strlen(command) + 1, &(Error){0});
}

/* One that lacks its closing zero was cut short. */
const char *resume_file_read(Arena *arena, const char *job, size_t shard)
{
    const char *path = resume_file_path(arena, job, shard);
    FILE *file = path ? fopen(path, "re") : NULL;
    if (!file)
        return NULL;
    char *bytes = NULL;
    size_t capacity = 0;
    ssize_t count = getdelim(&bytes, &capacity, '\0', file);
    const char *command = count > 1 && !bytes[count - 1] ? arena_text(arena, bytes) : NULL;
    free(bytes);
    fclose(file);
    return command;
}

void resume_file_remove(Arena *arena, const char *job, size_t shard)
{
    const char *path = resume_file_path(arena, job, shard);
    if (path)
        remove(path);
}
