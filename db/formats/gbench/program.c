#include "db/formats/gbench/program.h"

#include "common/system/process.h"
#include "db/formats/formats.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define OUT_OPTION "--benchmark_out="

static bool run_to_end(Arena *arena, const char *path, const Words *options, const char *out_option,
                       Error *error)
{
    Words argv = {0};
    LIST_PUSH(arena, &argv, strchr(path, '/') ? path : arena_format(arena, "./%s", path));
    LIST_APPEND(arena, &argv, options);
    LIST_PUSH(arena, &argv, out_option);
    LIST_PUSH(arena, &argv, NULL);
    pid_t pid;
    if (!process_start((Command){.argv = argv.items}, &(Redirect){STDOUT_FILENO, STDERR_FILENO}, 1,
                       &pid, error))
        return false;
    int status = process_wait(pid);
    return !status || error_input(error, "%s %s", path, process_ending(arena, status));
}

/* Unless the user names a file for the results, they go to one in memory, which no interruption
 * can leave behind. */
bool program_run(Arena *arena, const char *path, const Words *options, Runs *runs, Error *error)
{
    int memory = memfd_create("results", MFD_CLOEXEC);
    if (memory < 0)
        return error_system(error, "cannot make a file for the results of %s", path);
    const char *out_option = arena_format(arena, OUT_OPTION "/proc/%d/fd/%d", getpid(), memory);
    LIST_EACH (option, options)
        if (text_starts_with(*option, OUT_OPTION))
            out_option = *option;

    const char *out = out_option + strlen(OUT_OPTION);
    bool ok = run_to_end(arena, path, options, out_option, error);
    int file = ok ? open(out, O_RDONLY | O_CLOEXEC) : -1;
    if (ok && file < 0)
        ok = error_system(error, "%s left no results in %s", path, out);
    if (ok && !formats_read_open(arena, file, path, NULL, &(Hints){0}, runs, error))
        ok = error_locate(error, "the results of a program");
    if (file >= 0)
        close(file);
    close(memory);
    return ok;
}
