#include "runner/trace/settings.h"

#include "common/base/text.h"
#include "common/system/files.h"
#include "db/store/store.h"

#include <string.h>

#define FIELD(name) offsetof(TraceSettings, name)

static const Option options[] = {
    {"--label", "NAME", option_text, FIELD(label), .help = "store the run under this name (trace)"},
    {"--processes", "N", option_count, FIELD(processes), .alias = "--launches",
     .help = "run the program this many times, to detect smaller changes (1)"},
    {"--commit", "ID", option_text, FIELD(commit), .help = "the commit to record (git's HEAD)"},
    {"--chrome", "FILE", option_text, FIELD(chrome),
     .help = "also write a timeline, for Perfetto or chrome://tracing"},
    {"--rows", "N", option_count, FIELD(rows),
     .help = "list this many kernels; all are stored (30)"},
    {"--no-threads", NULL, option_flag, FIELD(no_threads),
     "start no tracer thread inside the program", "-nt"},
    {"--cupti", "FILE", option_text, FIELD(cupti),
     .help = "load this libcupti, not the program's own or the toolkit's"},
    {0},
};

static const char usage[] =
    "Usage: bench-trace [OPTION]... -- PROGRAM [ARGUMENT...]\n"
    "Time every kernel, copy and memset of an unmodified CUDA or OpenCL program and its children,\n"
    "list them on standard error, and store them as a run for bench-compare.\n"
    "\n"
    "The program's input, output, signals and exit status pass through.\n";

static const char examples[] = "  bench-trace --label before -- python train.py\n"
                               "  bench-trace --label after -- python train.py --fused\n"
                               "  bench-compare before after\n"
                               "  bench-compare before after --metric total_time --sort change\n"
                               "  bench-trace --range step --label before -- python train.py\n"
                               "  bench-trace --chrome timeline.json -- ./app\n";

/* It makes no file, since the program may turn out not to use a GPU. */
static bool check_database(Arena *arena, const char *path, Error *error)
{
    if (path_exists(path))
        store_close(store_open(path, STORE_CREATE, error));
    return !error->code &&
           (path_is_writable(arena, path) || error_system(error, "cannot write %s", path));
}

/* Where the file is, or would be. */
static const char *locate(Arena *arena, const char *path)
{
    const char *resolved = path_resolve(arena, path);
    return resolved
               ? resolved
               : path_from(arena, path_resolve(arena, path_folder(arena, path)), basename(path));
}

static bool check(Arena *arena, TraceSettings *settings, Error *error)
{
    const Arguments *arguments = &settings->arguments;
    if (arguments->operands.count || !arguments->passed_on.count)
        return error_input(error, "give the program after --, as in: bench-trace -- %s",
                           arguments->operands.count
                               ? arena_format(arena, "%s ...", arguments->operands.items[0])
                               : "./app");
    if (settings->chrome &&
        text_equal(locate(arena, settings->chrome), locate(arena, settings->database)))
        return error_input(error, "--chrome %s would overwrite the database", settings->chrome);
    const char *cupti = settings->cupti; /* made absolute, since the program may change folder */
    if (cupti && !(settings->cupti = path_resolve(arena, cupti)))
        return error_system(error, "--cupti: cannot read %s", cupti);
    return store_check_label(settings->label, error) &&
           check_database(arena, settings->database, error);
}

bool trace_settings_read(Arena *arena, int argc, char **argv, TraceSettings *settings, Error *error)
{
    *settings = (TraceSettings){.label = "trace", .processes = 1, .rows = 30};
    const OptionGroup groups[] = {{"Tracing", options, settings},
                                  {NULL, store_options, &settings->database},
                                  {"What counts", window_options, &settings->window},
                                  {0}};
    const Program program = {"bench-trace", usage, examples, groups};
    if (!arguments_parse(arena, &program, argc, argv, &settings->arguments, error)) {
        if (settings->arguments.operands.count) { /* so the flag was the program's */
            *error = (Error){0};
            check(arena, settings, error);
        }
        return false;
    }
    settings->database = store_path(settings->database);
    return settings->arguments.answered || check(arena, settings, error);
}
