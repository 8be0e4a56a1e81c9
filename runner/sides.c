#include "runner/sides.h"

#include "common/random.h"
#include "db/store.h"
#include "runner/git.h"
#include "runner/home.h"

#include <dirent.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { LABEL_LAUNCHES = 5, DEFAULT_TIMEOUT_SECONDS = 60 };

/* The modules of one side, or of all sides. */
typedef struct {
    const char *label; /* from LABEL=FILE, or NULL */
    Words files;       /* as they were typed; none for the built-in experiments */
} Build;
typedef LIST(Build) Builds;

static bool read_operands(Arena *arena, const Settings *settings, Builds *builds, Error *error)
{
    Build unnamed = {0};
    LIST_EACH (operand, &settings->arguments.operands) {
        size_t length = strcspn(*operand, "=/");
        Build named = {.label = arena_slice(arena, *operand, length)};
        if ((*operand)[length] != '=') {
            LIST_PUSH(arena, &unnamed.files, *operand);
            continue;
        }
        LIST_PUSH(arena, &named.files, *operand + length + 1);
        LIST_PUSH(arena, builds, named);
    }
    if (builds->count && unnamed.files.count)
        return error_input(error, "give %s a label too, as in after=%s", unnamed.files.items[0],
                           unnamed.files.items[0]);
    if (builds->count && settings->label)
        return error_input(error, "--label and LABEL=FILE both name the sides: use one of them");
    unnamed.label = settings->label;
    if (!builds->count)
        LIST_PUSH(arena, builds, unnamed);
    return true;
}

static bool find_experiments(Arena *arena, Words *paths, Error *error)
{
    const char *folder = home_path(arena, PRIVATE_FOLDER "/experiments");
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        if (text_ends_with(entries[i]->d_name, ".so"))
            LIST_PUSH(arena, paths, arena_format(arena, "%s/%s", folder, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return paths->count ||
           error_environment(error, "the built-in experiments are not in %s", folder);
}

static bool find_modules(Arena *arena, const Build *build, Words *paths, Error *error)
{
    LIST_EACH (file, &build->files) {
        char path[PATH_MAX];
        if (!realpath(*file, path))
            return error_system(error, "%s", *file);
        LIST_PUSH(arena, paths, arena_text(arena, path));
    }
    return build->files.count || find_experiments(arena, paths, error);
}

static bool choose_sides(const Settings *settings, const Builds *builds, Sides *sides, Error *error)
{
    const Request *request = &settings->request;
    bool by_builds = builds->items[0].label, by_policies = request->policies.count > 1;
    const char *builds_word = settings->label ? "--label" : "LABEL=FILE";
    const char *other_word = settings->control ? "--control" : "--sync each,once";
    if (settings->control && by_policies)
        return error_input(error, "--control and --sync each,once both choose the sides: use one");
    if ((settings->control || by_policies) && by_builds)
        return error_input(error, "%s and %s both choose the sides: use one", other_word,
                           builds_word);
    if ((settings->control || by_policies) && request->variants.count > 1)
        return error_input(error, "%s runs one variant, but --variants names %zu", other_word,
                           request->variants.count);
    *sides = by_builds           ? SIDES_BUILDS
             : settings->control ? SIDES_CONTROL
             : by_policies       ? SIDES_POLICIES
                                 : SIDES_VARIANTS;
    return true;
}

static bool choose_labels(Arena *arena, const Settings *settings, const Builds *builds, Sides sides,
                          Words *labels, Error *error)
{
    if (sides == SIDES_BUILDS)
        LIST_EACH (build, builds)
            LIST_PUSH(arena, labels, build->label);
    else if (sides == SIDES_VARIANTS && settings->request.variants.count)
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
    }
    return true;
}

static Revision find_revision(Arena *arena, const Settings *settings, const Build *build)
{
    if (settings->commit || settings->list || settings->profile)
        return (Revision){.commit = settings->commit};
    return git_revision(
        arena, build->files.count ? dirname(arena_text(arena, build->files.items[0])) : ".");
}

static void describe_runs(Arena *arena, const Settings *settings, const Builds *builds,
                          const Words *labels, Job *job)
{
    const char *uid = random_uid(arena);
    Revision revision = {0};
    for (size_t side = 0; side < labels->count; side++) {
        const Build *build = &builds->items[side < builds->count ? side : 0];
        if (side < builds->count)
            revision = find_revision(arena, settings, build);
        Run *run = run_new();
        run->job = uid;
        run->label = labels->items[side];
        run->source = build->files.count ? words_join(arena, &build->files, ", ")
                                         : "the built-in experiments";
        run->commit = revision.commit;
        run->dirty = revision.dirty;
        run->command = settings->arguments.line;
        run->paired = labels->count > 1;
        run->control = settings->control;
        run->incomplete = true;
        LIST_PUSH(arena, &job->runs, run);
    }
}

/* The rounds must resolve the finest threshold that any case is held to. */
static double finest_threshold(const Thresholds *thresholds)
{
    double finest = thresholds->fraction;
    LIST_EACH (exemption, &thresholds->exemptions)
        finest = fmin(finest, exemption->fraction);
    return finest;
}

bool sides_plan(Arena *arena, const Settings *settings, Job *job, Error *error)
{
    Request *request = &job->request;
    *request = settings->request;
    request->goal = settings->list ? GOAL_LIST : settings->profile ? GOAL_PROFILE : GOAL_MEASURE;
    request->threshold = finest_threshold(&settings->review.rules.thresholds);
    if (settings->arguments.passed_on.count)
        return error_input(error, "nothing takes the arguments after --");

    Builds builds = {0};
    Words labels = {0};
    if (!read_operands(arena, settings, &builds, error) ||
        !choose_sides(settings, &builds, &request->sides, error) ||
        !choose_labels(arena, settings, &builds, request->sides, &labels, error))
        return false;
    LIST_EACH (build, &builds) {
        Words paths = {0};
        if (!find_modules(arena, build, &paths, error))
            return false;
        LIST_PUSH(arena, &request->builds, paths);
    }
    describe_runs(arena, settings, &builds, &labels, job);

    bool measures = request->goal == GOAL_MEASURE;
    bool is_lone = request->sides == SIDES_BUILDS && builds.count == 1;
    job->database = measures ? store_path(settings->database) : NULL;
    job->launches = settings->launches    ? settings->launches
                    : measures && is_lone ? LABEL_LAUNCHES
                                          : 1;
    /* Under a profiler or a debugger, a step may take any time. */
    job->timeout_seconds = settings->timeout_seconds > 0 ? settings->timeout_seconds
                           : settings->profile           ? INFINITY
                                                         : DEFAULT_TIMEOUT_SECONDS;
    return true;
}
