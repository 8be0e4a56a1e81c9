#include "compare/cli/compare_py.h"

#include "common/base/pattern.h"
#include "common/base/text.h"
#include "common/model/names.h"
#include "common/system/files.h"
#include "compare/compare.h"
#include "compare/stats/statistics.h"
#include "db/formats/gbench/program.h"
#include "reports/text/compare_py_json.h"

#include <string.h>
#include <unistd.h>

enum { NONE = -1 };

/* Where each side's operand and filter stand among the words after the mode. */
typedef struct {
    const char *name, *usage;
    int word_count, operands[2], filters[2];
} Mode;

static const Mode modes[] = {
    {"benchmarks", "A B", 2, {0, 1}, {NONE, NONE}},
    {"filters", "A FILTER_A FILTER_B", 3, {0, 0}, {1, 2}},
    {"benchmarksfiltered", "A FILTER_A B FILTER_B", 4, {0, 2}, {1, 3}},
};

static bool read_alpha(UNUSED Arena *arena, const char *text, void *field, Error *error)
{
    double alpha;
    if (!parse_number(text, &alpha) || alpha < 0 || alpha > 1)
        return error_input(error, "'%s' is not a number from 0 to 1", text);
    *(const char **)field = alpha == ERROR_RATE ? NULL : text;
    return true;
}

#define FIELD(member) .offset = offsetof(ComparePy, member)

const Option compare_py_options[] = {
    {"--dump_to_json", "FILE", option_text, FIELD(dump_path), .alias = "-d",
     .help = "also write the comparison in the shape of compare.py's dump"},
    {"--no-utest", NULL, option_flag, FIELD(no_utest), .help = "leave the U test out of the dump"},
    {"--display_aggregates_only", NULL, option_flag, FIELD(aggregates_only), .alias = "-a",
     .help = "have programs print only their aggregates"},
    {"--alpha", "A", read_alpha, FIELD(alpha),
     .help = "accepted; verdicts keep their 5% error rate"},
    {0},
};

static bool takes_next_word(const Program *program, const char *word)
{
    for (const OptionGroup *group = program->groups; group->options; group++)
        for (const Option *option = group->options; option->name; option++)
            if (text_equal(word, option->name) || text_equal(word, option->alias))
                return option->value && !option_value_is_optional(option);
    return false;
}

/* argparse takes any start of a flag that fits only one, as in "--dump=FILE". */
static char *lengthen(Arena *arena, char *word)
{
    static const char *const flags[] = {"--alpha", "--display_aggregates_only", "--dump_to_json",
                                        "--no-color", "--no-utest"};
    size_t length = strcspn(word, "="), fits = 0;
    const char *whole = NULL;
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (strncmp(flags[i], word, length) == 0) {
            whole = flags[i];
            fits++;
        }
    }
    return fits == 1 ? arena_format(arena, "%s%s", whole, word + length) : word;
}

/* It also joins short flags to each other and to a value, as in "-adFILE". */
static char *spell_out(Arena *arena, char *word, ComparePy *command)
{
    if (text_starts_with(word, "--"))
        return lengthen(arena, word);
    bool after_a = text_starts_with(word, "-ad");
    if (!after_a && !text_starts_with(word, "-d"))
        return word;
    command->aggregates_only |= after_a;
    const char *value = strchr(word, 'd') + 1;
    return arena_format(arena, "-d%s%s", *value && *value != '=' ? "=" : "", value);
}

/* The mode, if it is the first operand, and in `index` its place. Spells out the flags before it.
 */
static const Mode *find_mode(Arena *arena, const Program *program, int argc, char **argv,
                             ComparePy *command, int *index)
{
    int i = 1;
    while (i < argc && argv[i][0] == '-' && argv[i][1] && !text_equal(argv[i], "--")) {
        argv[i] = spell_out(arena, argv[i], command);
        i += takes_next_word(program, argv[i]) ? 2 : 1;
    }
    *index = i;
    for (const Mode *mode = modes; i < argc && mode < modes + COUNT_OF(modes); mode++)
        if (text_equal(argv[i], mode->name))
            return mode;
    return NULL;
}

bool compare_py_extract(Arena *arena, const Program *program, int *argc, char **argv,
                        ComparePy *command, Error *error)
{
    int kept, given = 0;
    char **spelled =
        memcpy(arena_array(arena, (size_t)*argc, sizeof *argv), argv, (size_t)*argc * sizeof *argv);
    const Mode *mode = find_mode(arena, program, *argc, spelled, command, &kept);
    if (!mode) /* and then a mistyped "-db" must not write a dump to the file "b" */
        return true;
    memcpy(argv, spelled, (size_t)kept * sizeof *argv);
    char **words = argv + kept + 1;
    while (given < mode->word_count && words[given] && !text_starts_with(words[given], "--"))
        given++;
    if (given < mode->word_count) /* a folder may well be called "benchmarks" */
        return access(mode->name, F_OK) == 0 ||
               error_input(error, "missing operands: the usage is '%s %s'", mode->name,
                           mode->usage);

    bool runs_program = false;
    for (size_t side = 0; side < 2; side++) {
        command->operands[side] = words[mode->operands[side]];
        command->filters[side] = mode->filters[side] == NONE ? NULL : words[mode->filters[side]];
        runs_program |= path_is_program(command->operands[side]);
    }
    /* The rest is the benchmark's. Where there is none to run, our own flags may come here too. */
    for (char **word = words + given; *word; word++) {
        if (!runs_program && !text_starts_with(*word, "--benchmark_") &&
            !text_starts_with(*word, "--v="))
            argv[kept++] = *word;
        else
            LIST_PUSH(arena, &command->benchmark_options, *word);
    }
    argv[ *argc = kept] = NULL;
    return true;
}

static bool load_side(Arena *arena, const ComparePy *command, const Sources *sources, size_t side,
                      Runs *loaded, Error *error)
{
    const char *operand = command->operands[side];
    if (!path_is_program(operand))
        return operands_load(arena, sources, &(Words){&operand, 1, 1}, loaded, error);
    Words options = {0};
    LIST_APPEND(arena, &options, &command->benchmark_options);
    if (command->aggregates_only)
        LIST_PUSH(arena, &options, "--benchmark_display_aggregates_only=true");
    if (command->filters[side])
        LIST_PUSH(arena, &options,
                  arena_format(arena, "--benchmark_filter=%s", command->filters[side]));
    return program_run(arena, operand, &options, loaded, error);
}

/* Programs take turns, so that neither disturbs the other's times. A file is read only once, since
 * it may be a pipe. */
static bool load_operands(Arena *arena, const ComparePy *command, const Sources *sources,
                          Runs *loaded, Error *error)
{
    const char *operands[] = {command->operands[0], command->operands[1]};
    if (path_is_program(operands[0]) || path_is_program(operands[1]))
        return load_side(arena, command, sources, 0, loaded, error) &&
               load_side(arena, command, sources, 1, loaded, error);
    size_t count = operands[0] == operands[1] ? 1 : 2;
    if (!operands_load(arena, sources, &(Words){operands, count, count}, loaded, error))
        return false;
    if (command->benchmark_options.count)
        words_add_once(loaded->items[0]->arena, &loaded->items[0]->warnings,
                       arena_format(arena, "no program was run, so this had no effect: %s",
                                    words_join(arena, &command->benchmark_options, " ")));
    return true;
}

/* A run like `whole`, but with no cases yet. The rounds of different cases must not be paired, so
 * its processes get new uids. */
static Run *new_view(const Run *whole, const char *label)
{
    Run *view = run_new();
    *view = (Run){.arena = view->arena,
                  .id = whole->id,
                  .label = label,
                  .source = whole->source,
                  .created = whole->created,
                  .commit = whole->commit,
                  .dirty = whole->dirty,
                  .incomplete = whole->incomplete,
                  .warnings = whole->warnings};
    LIST_EACH (process, &whole->processes) {
        uint32_t index = run_process_index(view, NULL);
        view->processes.items[index].environment = process->environment;
    }
    return view;
}

static void add_renamed(Run *view, const Case *original, Pattern *filter, const char *replacement)
{
    Arena *arena = view->arena;
    const char *name = pattern_replace(arena, filter, original->name, replacement);
    name = name_numbered(arena, name, run_claim_ordinal(view, name));
    const char *alias = original->alias && pattern_matches(filter, original->alias)
                            ? pattern_replace(arena, filter, original->alias, replacement)
                            : NULL;
    Case *c = run_add_case(view, name, NULL);
    *c = *original;
    c->name = name;
    c->alias = alias;
    c->axes = (Axes){0};
    c->benchmark = name_to_axes(arena, alias ? alias : name, &c->axes);
}

/* The cases that match one side's filter, with each match replaced by what the sides share. */
static bool filter_side(Arena *arena, const ComparePy *command, size_t side, const Run *whole,
                        Runs *sides, Error *error)
{
    const char *expression = command->filters[side];
    Pattern *filter = pattern_new(expression, error);
    if (!filter)
        return false;
    const char *replacement =
        arena_format(arena, "[%s vs. %s]", command->filters[0], command->filters[1]);
    Run *view = new_view(whole, text_equal(command->filters[0], command->filters[1]) ? whole->label
                                                                                     : expression);
    LIST_PUSH(arena, sides, view);
    LIST_EACH (c, &whole->cases)
        if (pattern_matches(filter, (*c)->name))
            add_renamed(view, *c, filter, replacement);
    pattern_free(filter);
    return view->cases.count ||
           error_input(error, "the filter '%s' matches no case of %s; names look like '%s'",
                       expression, whole->label,
                       whole->cases.count ? whole->cases.items[0]->name : "");
}

bool compare_py_load(Arena *arena, const ComparePy *command, const Sources *sources, Runs *loaded,
                     Runs *sides, Error *error)
{
    if (!load_operands(arena, command, sources, loaded, error))
        return false;
    Run *first = loaded->items[0], *last = loaded->items[loaded->count - 1];
    if (command->alpha)
        words_add_once(first->arena, &first->warnings,
                       "--alpha has no effect: verdicts keep their 5% error rate, and --threshold "
                       "sets the change that matters");
    return !command->filters[0] || (filter_side(arena, command, 0, first, sides, error) &&
                                    filter_side(arena, command, 1, last, sides, error));
}

bool compare_py_write_json(Arena *arena, const ComparePy *command, const Rules *rules,
                           const Runs *sides, Error *error)
{
    if (!command->dump_path)
        return true;
    /* The dump has both clocks, whichever metrics the table shows. */
    Rules all = RULES_DEFAULT;
    all.filter = rules->filter;
    LIST_PUSH(arena, &all.metrics, METRIC_ALL);
    const Run *before = sides->items[0], *after = sides->items[1];
    const Comparison *comparison = compare_sides(arena, (Side){before->label, before},
                                                 (Side){after->label, after}, &all, error);
    return comparison &&
           compare_py_json_write(command->dump_path, comparison, !command->no_utest, error);
}
