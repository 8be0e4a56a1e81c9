#include "runner/benchmark_out.h"

#include "db/formats/export.h"
#include "runner/builds/files.h"
#include "runner/progress.h"

#include <unistd.h>

#define CANNOT_WRITE "--benchmark_out: cannot write %s"

bool benchmark_out_check(Arena *arena, const char *path, Error *error)
{
    return access(path_exists(path) ? path : path_folder(arena, path), W_OK) == 0 ||
           error_system(error, CANNOT_WRITE, path);
}

bool benchmark_out_write(Arena *arena, const char *path, const Run *run, Error *error)
{
    FILE *file = fopen(path, "we");
    if (!file)
        return error_system(error, CANNOT_WRITE, path);
    Words warnings = {0};
    bool ok = export_gbench(file, arena, run, &warnings, error), is_whole = !ferror(file);
    LIST_EACH (warning, &warnings)
        progress_say("warning: %s", *warning);
    return ((fclose(file) == 0 && is_whole) || error_system(error, CANNOT_WRITE, path)) && ok;
}
