/* bench-run: measures the sides, stores every sample, and prints the comparison. */
#include "common/base/pattern.h"
#include "common/cli/interrupt.h"
#include "common/cli/notice.h"
#include "common/cli/shell_words.h"
#include "common/system/files.h"
#include "reports/text/listing.h"
#include "runner/builds/make.h"
#include "runner/cli/benchmark_out.h"
#include "runner/cli/bisect.h"
#include "runner/cli/code.h"
#include "runner/cli/describe_job.h"
#include "runner/schedule/schedule.h"

/* All that one bench-run owns. */
typedef struct {
    Arena *arena;
    Settings settings;
    Choice choice;
    Recipe recipe;
    Job job;
    Runs results;
    size_t failures;
    bool has_stored;
} State;

static bool check_program_options(const Settings *settings, Error *error)
{
    const Hints *hints = &settings->hints;
    const char *for_traces =
        settings->review.rules.grouping ? "--group" : window_flag(&hints->window);
    const char *for_text = hints->unit       ? "--unit"
                           : hints->decimal  ? "--decimal"
                           : hints->encoding ? "--encoding"
                                             : NULL;
    if (settings->trace && hints->pattern)
        return error_input(error, "--trace and --pattern are two ways to time a program: use one");
    if (for_traces && !settings->trace)
        return error_input(error, "%s goes with --trace", for_traces);
    return !for_text || hints->pattern || error_input(error, "%s goes with --pattern", for_text);
}

/* Finds what mistakes it can before any time is spent on building. */
static bool check_early(Arena *arena, const Settings *settings, size_t sides, Error *error)
{
    const Review *review = &settings->review;
    const char *expression = settings->request.filter;
    Pattern *filter = expression ? pattern_new(expression, error) : NULL;
    pattern_free(filter);
    if (error->code)
        return error_locate(error, "--filter");
    if (settings->bisect && (sides != 2 || settings->list || settings->profile))
        return error_input(error, "--bisect compares two sides, as in --bisect --git GOOD FILE");
    if (settings->list || settings->profile)
        return true;
    bool judges =
        review->gate || review->output.format || review->output.folder || review->output.plot;
    if (settings->shard.count > 1 && !settings->job)
        return error_input(error, "--shard needs --job NAME, so that the shards can be merged");
    if (settings->shard.count > 1 && (judges || settings->bisect || settings->benchmark_out))
        return error_input(error, "--gate, --bisect and the reports need all the shards: use "
                                  "bench-compare after bench-db merge");
    if (sides == 1 && judges)
        return error_input(error, "--gate and the reports need two sides, but only one is "
                                  "measured: use them with bench-compare afterwards");
    return reports_prepare(&review->output, error) &&
           (!settings->benchmark_out || benchmark_out_check(arena, settings->benchmark_out, error));
}

/* The command is stored, quoted and resumed when a name such as HEAD may mean another commit. */
static const char *with_range(Arena *arena, const char *line, const char *given, const char *range)
{
    Words words = {0};
    if (!shell_words_add(arena, line, &words, &(Error){0}))
        return line;
    const char *joined = arena_format(arena, "--git=%s", given);
    for (size_t i = 1; i < words.count && !text_equal(words.items[i], "--"); i++) {
        if (text_equal(words.items[i], joined))
            words.items[i] = arena_format(arena, "--git=%s", range);
        else if (text_equal(words.items[i - 1], "--git") && text_equal(words.items[i], given))
            words.items[i] = range;
    }
    return text_command_line(arena, (int)words.count, (char *const *)words.items);
}

static bool prepare(State *state, Error *error)
{
    const Settings *settings = &state->settings;
    Recipe *recipe = &state->recipe;
    *recipe = (Recipe){.git_range = settings->git_range, .command = settings->build_command};
    if ((settings->code && !code_check_options(settings, error)) ||
        !check_program_options(settings, error) ||
        !sides_choose(state->arena, settings, &state->choice, error) ||
        (settings->code && !code_check_sides(&state->choice, error)) ||
        !check_early(state->arena, settings, state->choice.labels.count, error))
        return false;
    interrupt_watch();
    if (builds_need_workspace(&state->choice.builds, recipe->git_range) &&
        !(recipe->workspace = files_temporary_folder(state->arena, error)))
        return false;
    if (!builds_check_out(&state->choice.builds, recipe, error))
        return false;
    if (recipe->git_range)
        state->settings.arguments.line = with_range(state->arena, settings->arguments.line,
                                                    recipe->git_range, recipe->range_by_hash);
    return true;
}

static bool list_cases(State *state, Error *error)
{
    Words names = {0};
    if (!schedule_list(state->arena, &state->job, &names, error))
        return false;
    LIST_EACH (name, &names)
        puts(text_visible(state->arena, *name));
    return true;
}

static void print_status(const Run *run, const Case *result)
{
    Arena *arena = arena_new();
    const char *line =
        arena_format(arena, "%s: %s (%s): %s", run->label, result->name, result->variant,
                     result->status == STATUS_OK        ? "ok"
                     : result->status == STATUS_SKIPPED ? "skipped"
                                                        : "failed");
    if (result->reason)
        line = arena_format(arena, "%s: %s", line, result->reason);
    puts(text_visible(arena, line));
    arena_free(arena);
}

/* Reads the runs back at the end, so that what is shown is what was stored. */
static bool measure(State *state, Error *error)
{
    Job *job = &state->job;
    job->observe = state->settings.profile ? print_status : NULL;
    RunWriter writer = {.job = job, .arena = state->arena};
    bool ok = schedule_measure(job, &writer, error) && run_writer_complete(&writer, error);
    state->failures = writer.failed.count;
    state->has_stored = writer.has_begun;
    for (size_t i = 0; ok && writer.store && job->shard.count == 1 && i < job->runs.count; i++) {
        LIST_PUSH(state->arena, &state->results,
                  store_load_run(writer.store, job->runs.items[i]->id, error));
        ok = !error->code;
    }
    run_writer_close(&writer);
    return ok;
}

static bool run_job(State *state, const char *hazard, Error *error)
{
    runs_free(&state->job.runs);
    state->job = (Job){0};
    return job_describe(state->arena, &state->settings, &state->choice, state->recipe.workspace,
                        hazard, &state->job, error) &&
           (state->settings.list ? list_cases(state, error) : measure(state, error));
}

static bool make_and_measure(State *state, Error *error)
{
    if (!builds_make(&state->choice.builds, &state->recipe, error) ||
        (state->settings.bisect &&
         !bisect_try_builds(state->arena, &state->settings, &state->choice, error)))
        return false;
    if (state->settings.code)
        return code_compare(state->arena, &state->settings, &state->choice.builds, error);
    if (run_job(state, NULL, error) || !state->job.needs_separation)
        return !error->code;
    const char *hazard = arena_text(state->arena, error->message);
    *error = (Error){0};
    return run_job(state, hazard, error);
}

static bool show(State *state, Error *error)
{
    const Settings *settings = &state->settings;
    if (state->has_stored && settings->shard.count > 1)
        notice("shard %zu/%zu of the job %s is in %s: bench-db merge joins the shards",
               settings->shard.number, settings->shard.count, settings->job, state->job.database);
    if (settings->benchmark_out && state->results.count &&
        !benchmark_out_write(state->arena, settings->benchmark_out,
                             state->results.items[state->results.count - 1], error))
        return false;
    if (state->results.count == 1)
        listing_print(stdout, state->results.items[0]);
    return state->results.count < 2 || review_runs(state->arena, &settings->review, &state->results,
                                                   settings->arguments.line, error);
}

static void run(State *state, Error *error)
{
    const Settings *settings = &state->settings;
    const Builds *builds = &state->choice.builds;
    bool ok = prepare(state, error) && make_and_measure(state, error);
    files_remove(state->recipe.workspace);
    interrupt_relax();
    ok = ok && show(state, error);
    if (!ok && settings->bisect)
        bisect_recode(error, builds->count == 2 && !builds->items[0].has_failed &&
                                 builds->items[1].has_failed);
    else if (settings->bisect)
        bisect_judge(state->arena, &settings->review, &state->results, error);
    else if (state->failures)
        error_set(error, EXIT_FOUND, "%zu case%s failed", state->failures, plural(state->failures));

    if (!ok && interrupt_pending(&(Error){0})) { /* whatever else the signal made fail */
        *error = (Error){0};
        error_set(error, EXIT_INTERRUPTED, "interrupted%s",
                  state->has_stored ? ": the finished cases are kept, and the runs marked "
                                      "incomplete. bench-run --resume finishes them"
                                    : "");
    }
}

int main(int argc, char **argv)
{
    State state = {.arena = arena_new()};
    const Settings *settings = &state.settings;
    Error error = {0};
    if (!settings_read(state.arena, argc, argv, &state.settings, &error)) {
        if (settings->bisect)
            bisect_recode(&error, false);
    } else if (settings->template_text) {
        fputs(settings->template_text, stdout);
    } else if (!settings->arguments.answered) {
        state.settings.review.output.stream = stdout;
        run(&state, &error);
    }
    runs_free(&state.results);
    runs_free(&state.job.runs);
    choice_free(&state.choice);
    arena_free(state.arena);
    return error_finish(&error, "bench-run");
}
