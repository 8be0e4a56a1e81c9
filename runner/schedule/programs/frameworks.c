/* Google Benchmark and NVBench programs, which write their results to a file when asked. */
#include "common/system/files.h"
#include "db/formats/formats.h"
#include "runner/schedule/programs/side.h"

#include <string.h>

enum { LONGEST_HELP_BYTES = 1 << 20 };

/* A framework is known by a flag in its --help. The result file's path follows `output`, or is
 * joined to it if that ends in "=". */
static const struct Framework {
    const char *sign, *output, *more;
} frameworks[] = {
    {"--benchmark_out=", "--benchmark_out=", "--benchmark_out_format=json"},
    {"--help-axes", "--jsonbin", NULL}, /* NVBench keeps every sample, by a flag that it omits */
    {"--jsonbin", "--jsonbin", NULL},
    {"--json", "--json", NULL},
};
typedef struct Framework Framework;

static bool prepare(ProgramSide *side, Error *error)
{
    if (!program_side_run(side, &(Words){(const char *[]){"--help"}, 1, 1}, &(Words){0}, (Watch){0},
                          error))
        return false;
    const char *help = program_side_log(side, LONGEST_HELP_BYTES);
    for (size_t i = 0; i < COUNT_OF(frameworks) && !side->state; i++)
        if (strstr(help, frameworks[i].sign))
            side->state = (void *)&frameworks[i];
    return side->state ||
           error_input(
               error,
               "%s is not a Google Benchmark or NVBench program: its --help mentions neither "
               "--benchmark_out nor --json.\nTo time its kernels, add --trace. If it prints "
               "its own timings, match them with a pattern, as in %s",
               side->name, PATTERN_EXAMPLE);
}

/* Ours come first: NVBench's flags apply to the --benchmark before them, if there is one. */
static Words list_arguments(const ProgramSide *side, const char *results)
{
    Arena *arena = side->arena;
    const Framework *framework = side->state;
    Words arguments = {0};
    bool is_joined = text_ends_with(framework->output, "=");
    if (!is_joined)
        LIST_PUSH(arena, &arguments, framework->output);
    LIST_PUSH(arena, &arguments,
              arena_format(arena, "%s%s", is_joined ? framework->output : "", results));
    if (framework->more)
        LIST_PUSH(arena, &arguments, framework->more);
    LIST_APPEND(arena, &arguments, &side->job->program_arguments);
    return arguments;
}

static bool measure(ProgramSide *side, Runs *results, Error *error)
{
    const char *path = path_from(side->arena, side->folder, "results.json");
    Words arguments = list_arguments(side, path);
    return program_side_run(side, &arguments, &(Words){0}, (Watch){0}, error) &&
           (side->status || formats_read_file(side->arena, path, &(Hints){0}, results, error) ||
            error_locate(error, "%s reported no results", side->name));
}

const ProgramKind framework_program = {prepare, measure};
