#include "runner/cli/sides.h"

#include "common/cli/shell_words.h"
#include "common/system/files.h"
#include "db/store/store.h"
#include "runner/builds/kinds/python.h"
#include "runner/builds/toolchain.h"

#include <string.h>

/* With --trace or --pattern, a side may be a command: in quotes, or after --. */
static bool add_build(Arena *arena, const Settings *settings, Builds *builds, const char *label,
                      Words files, Error *error)
{
    Build build = {.arena = arena_new(),
                   .label = label,
                   .is_any_program = settings->trace || settings->hints.pattern,
                   .is_unloaded = settings->code,
                   .is_profiled = settings->profile,
                   .is_callers = settings->caller,
                   .allowed = settings->allowed};
    bool is_quoted = files.count == 1 && strchr(*files.items, ' ') && !path_exists(*files.items);
    if (!build.is_any_program || (files.count && !is_quoted))
        build.files = files;
    else if (is_quoted)
        shell_words_add(arena, *files.items, &build.command, error);
    else
        build.command = settings->arguments.passed_on;
    LIST_PUSH(arena, builds, build);
    return !error->code;
}

void choice_free(Choice *choice)
{
    LIST_EACH (build, &choice->builds)
        arena_free(build->arena);
}

/* The length of the LABEL in "LABEL:VALUE", or 0. */
static size_t prefix_length(const char *text)
{
    size_t length = strcspn(text, ":=/ ");
    return text[length] == ':' && *text != '-' ? length : 0;
}

static bool has_labelled_option(const Settings *settings)
{
    const Words *options[] = {&settings->nvcc, &settings->python, &settings->cflags,
                              &settings->environment};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        LIST_EACH (text, options[i])
            if (prefix_length(*text))
                return true;
    return false;
}

static bool read_operands(Arena *arena, const Settings *settings, Builds *builds, Error *error)
{
    Words unnamed = {0};
    LIST_EACH (operand, &settings->arguments.operands) {
        size_t length = strcspn(*operand, "=/");
        Words named = {0};
        bool has_label = (*operand)[length] == '=';
        LIST_PUSH(arena, has_label ? &named : &unnamed,
                  has_label ? *operand + length + 1 : *operand);
        if (has_label && !*named.items[0])
            return error_input(error, "%s needs a file after it", *operand);
        if (has_label &&
            !add_build(arena, settings, builds, arena_slice(arena, *operand, length), named, error))
            return false;
    }
    if (builds->count && unnamed.count)
        return error_input(error, "give %s a label too, as in after=%s", unnamed.items[0],
                           unnamed.items[0]);
    if (settings->label && (builds->count || settings->git_range))
        return error_input(error, "--label and %s both name the sides: use one of them",
                           builds->count ? "LABEL=FILE" : "--git");
    bool has_command = settings->trace || settings->hints.pattern;
    if (has_command && !settings->arguments.operands.count && !settings->arguments.passed_on.count)
        return error_input(error,
                           "%s needs programs, as in before=./old after=./new, or a command, as in "
                           "--git main -- python train.py",
                           settings->trace ? "--trace" : "--pattern");
    if (settings->git_range && (builds->count || (!unnamed.count && !has_command)))
        return error_input(error,
                           settings->arguments.passed_on.count && !builds->count
                               ? "a command after -- needs --trace or --pattern"
                               : "--git takes a file with no label, as in --git main..HEAD k.cu");
    if (settings->build_command && !settings->git_range)
        return error_input(error, "--build needs --git, since it builds the checkouts");
    if (builds->count)
        return true;
    /* The same files, at two revisions or under two sets of options. */
    bool twice = !settings->label && (settings->git_range || has_labelled_option(settings));
    return add_build(arena, settings, builds, twice ? "before" : settings->label, unnamed, error) &&
           (!twice || add_build(arena, settings, builds, "after", unnamed, error));
}

static bool choose_kind(const Settings *settings, Choice *choice, Error *error)
{
    const Request *request = &settings->request;
    bool by_builds = choice->builds.items[0].label, by_policies = request->policies.count > 1;
    const char *builds_word = settings->label ? "--label" : settings->git_range ? "--git" : "LABEL";
    const char *other_word = settings->control ? "--control" : "--sync each,once";
    if (settings->control && by_policies)
        return error_input(error, "--control and --sync each,once both choose the sides: use one");
    if ((settings->control || by_policies) && by_builds)
        return error_input(error, "%s and %s both choose the sides: use one", other_word,
                           builds_word);
    if ((settings->control || by_policies) && request->variants.count > 1)
        return error_input(error, "%s runs one variant, but --variants names %zu", other_word,
                           request->variants.count);
    choice->kind = by_builds           ? SIDES_BUILDS
                   : settings->control ? SIDES_CONTROL
                   : by_policies       ? SIDES_POLICIES
                                       : SIDES_VARIANTS;
    return true;
}

static bool choose_labels(Arena *arena, const Settings *settings, Choice *choice, Error *error)
{
    Words *labels = &choice->labels;
    if (choice->kind == SIDES_BUILDS)
        LIST_EACH (build, &choice->builds)
            LIST_PUSH(arena, labels, build->label);
    else if (choice->kind == SIDES_VARIANTS && settings->request.variants.count)
        *labels = settings->request.variants;
    else
        *labels = words_split(arena, "before,after", ',');

    const Words *renamed = &settings->review.labels;
    if (renamed->count && renamed->count != labels->count)
        return error_input(error, "--labels gives %zu name%s for %zu side%s", renamed->count,
                           plural(renamed->count), labels->count, plural(labels->count));
    if (renamed->count)
        *labels = *renamed;
    for (size_t i = 0; i < labels->count; i++) {
        if (!store_check_label(labels->items[i], error))
            return false;
        if (words_contain(&(Words){labels->items, i, i}, labels->items[i]))
            return error_input(error, "two sides are both labelled '%s'", labels->items[i]);
        if (choice->kind == SIDES_BUILDS)
            choice->builds.items[i].label = labels->items[i];
    }
    return true;
}

/* An option that a side can have for itself. */
typedef struct {
    const char *name;
    bool (*apply)(Build *build, const char *value, Error *error);
    bool (*affects)(const Build *build, const char *file); /* NULL if it affects any side */
    const char *needs;                                     /* in words, such a file */
} BuildOption;

static bool is_affected(const Build *build, const BuildOption *option)
{
    LIST_EACH (file, &build->files)
        if (option->affects && option->affects(build, *file))
            return true;
    return !option->affects;
}

static bool is_source(UNUSED const Build *build, const char *file)
{
    return language_of(file) != NOT_SOURCE;
}

static bool has_cuda_source(const Build *build, const char *file)
{
    Words sources = toolchain_sources(build, file);
    LIST_EACH (source, &sources)
        if (is_source(build, file) && language_of(*source) == LANGUAGE_CUDA)
            return true;
    return false;
}

static bool is_python(UNUSED const Build *build, const char *file)
{
    return python_is_file(file);
}

static bool set_python(Build *build, const char *value, UNUSED Error *error)
{
    build->python = value;
    return true;
}

static bool set_nvcc(Build *build, const char *value, UNUSED Error *error)
{
    build->nvcc = value;
    return true;
}

static bool add_variable(Build *build, const char *value, Error *error)
{
    LIST_PUSH(build->arena, &build->environment, value);
    return (*value != '=' && strchr(value, '=')) ||
           error_input(error, "'%s' is not NAME=VALUE", value);
}

static bool add_cflags(Build *build, const char *value, Error *error)
{
    return shell_words_add(build->arena, value, &build->cflags, error);
}

/* Gives each use of an option to the build that its "LABEL:" names, or else to every build. */
static bool hand_out(Arena *arena, const Choice *choice, BuildOption option, const Words *uses,
                     Error *error)
{
    LIST_EACH (text, uses) {
        size_t length = prefix_length(*text);
        const char *label = arena_slice(arena, *text, length);
        if (length && !words_contain(&choice->labels, label))
            error_choice(error, "label", label, &choice->labels);
        bool is_used = false;
        LIST_EACH (build, &choice->builds)
            if ((!length || text_equal(build->label, label)) && is_affected(build, &option))
                is_used = option.apply(build, length ? *text + length + 1 : *text, error);
        if (!is_used)
            error_input(error, "'%s' would have no effect: there is no %s that it applies to",
                        *text, option.needs);
        if (error->code)
            return error_locate(error, "%s", option.name);
    }
    return true;
}

bool sides_choose(Arena *arena, const Settings *settings, Choice *choice, Error *error)
{
    return read_operands(arena, settings, &choice->builds, error) &&
           choose_kind(settings, choice, error) && choose_labels(arena, settings, choice, error) &&
           hand_out(arena, choice,
                    (BuildOption){"--cflags", add_cflags, is_source, "source file to compile"},
                    &settings->cflags, error) &&
           hand_out(arena, choice,
                    (BuildOption){"--nvcc", set_nvcc, has_cuda_source, ".cu file to compile"},
                    &settings->nvcc, error) &&
           hand_out(arena, choice,
                    (BuildOption){"--python", set_python, is_python, ".py file to run"},
                    &settings->python, error) &&
           hand_out(arena, choice, (BuildOption){"--env", add_variable, NULL, NULL},
                    &settings->environment, error);
}
