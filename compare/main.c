/* bench-compare: did this change make the code faster, at which sizes, and can I believe it? */
#include "compare/review.h"
#include "compare/split.h"
#include "db/operands.h"

typedef struct {
    Review review;
    Sources sources;
    const char *by;
} Settings;

static const Option selection_options[] = {
    {"--filter", "REGEX", option_text, offsetof(Settings, review.rules.filter),
     .help = "only the cases whose names match"},
    {"--by", "AXIS", option_text, offsetof(Settings, by),
     .help = "compare the values of one axis with its first, within one side"},
    {0},
};

static const char usage[] =
    "Usage: bench-compare [OPTION]... BEFORE AFTER [MORE]...\n"
    "Compare timings, and say which changes can be believed. Each later side is compared with\n"
    "the first.\n"
    "\n"
    "A side is a label (its newest run), LABEL~1 (the run before that), @12 (a run's id), or\n"
    "FILE.db:LABEL. NAME=SIDE gives it a name.\n";

static const char examples[] =
    "  bench-compare before after\n"
    "  bench-compare before after --gate --threshold 2% --threshold '^copy=5%'\n"
    "  bench-compare nightly~1 nightly --sort change\n"
    "  bench-compare v1.2 --by variant\n";

static bool choose_sides(Arena *arena, const Settings *settings, const Runs *loaded, Runs *parts,
                         Error *error)
{
    if (settings->by && loaded->count != 1)
        return error_input(error, "--by compares within one side, but %zu were given",
                           loaded->count);
    if (settings->by)
        return split_by_axis(arena, loaded->items[0], settings->by, parts, error);
    return loaded->count > 1 ||
           error_input(error, "one side is not enough: name another, or compare within it by "
                              "--by AXIS or a table's --columns BEFORE,AFTER");
}

static bool compare(Arena *arena, const Settings *settings, const Arguments *arguments,
                    Error *error)
{
    if (!arguments->operands.count)
        return error_input(error, "name the sides, as in 'bench-compare before after'; "
                                  "--help has the rest");
    Runs loaded = {0}, parts = {0};
    bool ok = reports_prepare(&settings->review.output, error) &&
              operands_load(arena, &settings->sources, &arguments->operands, &loaded, error) &&
              choose_sides(arena, settings, &loaded, &parts, error) &&
              review_runs(arena, &settings->review, settings->by ? &parts : &loaded,
                          arguments->line, error);
    runs_free(&parts);
    runs_free(&loaded);
    return ok;
}

int main(int argc, char **argv)
{
    Settings settings = {.review = REVIEW_DEFAULT};
    const OptionGroup groups[] = {
        {"Choosing", selection_options, &settings},
        {NULL, store_options, &settings.sources.database},
        {"Plain tables", hint_options, &settings.sources.hints},
        {"Judging", review_options, &settings.review},
        {"Output", output_options, &settings.review.output},
        {0},
    };
    const Program program = {"bench-compare", usage, examples, groups};

    Arena *arena = arena_new();
    Error error = {0};
    Arguments arguments;
    if (options_parse(arena, &program, argc, argv, &arguments, &error) && !arguments.answered) {
        LIST_EACH (word, &arguments.passed_on) /* "--" lets an operand start with a dash */
            LIST_PUSH(arena, &arguments.operands, *word);
        settings.sources.hints.wants_sides = arguments.operands.count == 1 && !settings.by;
        compare(arena, &settings, &arguments, &error);
    }
    arena_free(arena);
    return error_finish(&error, program.name);
}
