/* bench-run: measures the sides, stores every sample, and prints the comparison. */
#include "db/store.h"
#include "reports/listing.h"
#include "runner/interrupt.h"
#include "runner/sides.h"

static bool list_cases(Arena *arena, const Job *job, Error *error)
{
    Words names = {0};
    if (!job_list(arena, job, &names, error))
        return false;
    LIST_EACH (name, &names)
        puts(text_visible(arena, *name));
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

/* Reads the runs back, so that what is shown is what was stored. */
static bool show_results(Arena *arena, const Settings *settings, const Job *job, Error *error)
{
    Runs runs = {0};
    Store *store = store_open(job->database, STORE_EXISTING, error);
    for (size_t i = 0; store && !error->code && i < job->runs.count; i++)
        LIST_PUSH(arena, &runs, store_load_run(store, job->runs.items[i]->id, error));
    store_close(store);
    if (!error->code && runs.count == 1)
        listing_print(stdout, runs.items[0]);
    else if (!error->code)
        review_runs(arena, &settings->review, &runs, settings->arguments.line, error);
    runs_free(&runs);
    return !error->code;
}

static bool measure(Arena *arena, const Settings *settings, Job *job, Error *error)
{
    const Review *review = &settings->review;
    if (settings->profile)
        job->observe = print_status;
    else if (job->runs.count == 1 && (review->gate || review->output.format))
        return error_input(error, "--gate and the reports need two sides, and this is one: use "
                                  "them with bench-compare afterwards");
    else if (!reports_prepare(&review->output, error))
        return false;

    size_t failures = 0;
    interrupt_watch();
    if (!job_run(job, &failures, error)) {
        if (error->code == EXIT_INTERRUPTED && job->runs.items[0]->id)
            error_locate(error, "the finished cases are kept in %s, marked incomplete",
                         job->database);
        return false;
    }
    if (job->database && !show_results(arena, settings, job, error))
        return false;
    return !failures ||
           error_set(error, EXIT_FOUND, "%zu case%s failed", failures, plural(failures));
}

int main(int argc, char **argv)
{
    Arena *arena = arena_new();
    Error error = {0};
    Settings settings;
    Job job = {0};
    if (settings_read(arena, argc, argv, &settings, &error) && !settings.arguments.answered &&
        sides_plan(arena, &settings, &job, &error)) {
        if (settings.list)
            list_cases(arena, &job, &error);
        else
            measure(arena, &settings, &job, &error);
    }
    runs_free(&job.runs);
    arena_free(arena);
    return error_finish(&error, "bench-run");
}
