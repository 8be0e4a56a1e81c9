#include "runner/schedule/modules.h"

#include "common/cli/interrupt.h"
#include "common/cli/progress.h"
#include "runner/schedule/explain.h"

typedef struct {
    const Job *job;
    RunWriter *writer;
    ShardPlan plan;
    Explanations explanations;
    Progress progress;
    WorkerState *worker;    /* whose turn it is */
    Supervisor *supervisor; /* NULL between a crash and the next request */
    /* The last result is saved while the worker is busy with the next, so it never waits for a
     * disk. */
    MeasureResult unsaved;
    Arena *unsaved_arena;
} ModuleRun;

bool modules_list(Arena *arena, const Job *job, Words *names, Error *error)
{
    ShardPlan plan = {.arena = arena, .shard = job->shard};
    bool ok = workers_list_cases(&plan, job, error);
    *names = plan.names;
    return ok;
}

static bool save(ModuleRun *run, Error *error)
{
    if (run->job->observe)
        progress_clear(&run->progress);
    LIST_EACH (entry, &run->unsaved.entries) {
        entry->result.position = shard_plan_position(&run->plan, entry->result.name);
        if (run->job->explains)
            explain_attach(&run->explanations, run->unsaved_arena, run->worker->spec, entry);
    }
    bool ok = run_writer_add_result(run->writer, run->worker->spec, &run->unsaved, error);
    run->unsaved = (MeasureResult){0};
    arena_free(run->unsaved_arena);
    run->unsaved_arena = NULL;
    return ok;
}

static bool start_worker(ModuleRun *run, Error *error)
{
    Arena *scratch = arena_new();
    Properties environment;
    run->supervisor = worker_start(scratch, run->job, run->worker, &environment, error);
    bool ok = run->supervisor &&
              run_writer_add_process(run->writer, run->worker->spec, &environment, error);
    arena_free(scratch);
    return ok;
}

static bool stop_worker(ModuleRun *run, Error *error)
{
    bool ok = save(run, error);
    supervisor_stop(run->supervisor);
    run->supervisor = NULL;
    return ok;
}

/* Fails the entries whose code was running. */
static void blame(ModuleRun *run, const MeasureRequest *asked, Crash crash)
{
    EntrySet blamed = worker_mark_failed(run->worker, asked, crash);
    const Entries *trial = &run->worker->catalog.trials.items[asked->trial];
    run->unsaved = (MeasureResult){0};
    for (size_t i = 0; i < trial->count; i++) {
        Entry entry = trial->items[i];
        entry.result.status = STATUS_FAILED;
        entry.result.reason = crash.reason;
        if (blamed >> i & 1)
            LIST_PUSH(run->unsaved_arena, &run->unsaved.entries, entry);
    }
}

static bool measure_trial(ModuleRun *run, size_t index, size_t process, Error *error)
{
    const WorkerState *worker = run->worker;
    const Entries *trial = &worker->catalog.trials.items[index];
    const char *name = trial->items[0].result.name;
    MeasureRequest asked = {.trial = index,
                            .shuffle_seed = (worker->request.seed ^ hash_text(name)) +
                                            worker->case_progress[index]->processes_done + process};
    while ((asked.entries = worker_entries_left(worker, index))) {
        if (interrupt_pending(error) || (!run->supervisor && !start_worker(run, error)))
            return false;
        supervisor_send(run->supervisor, &asked);
        if (!save(run, error))
            return false;
        progress_show(&run->progress, name);

        Crash crash;
        MeasureResult measured = {0};
        run->unsaved_arena = arena_new();
        if (!supervisor_await_result(run->supervisor, run->unsaved_arena, &measured, &crash, error))
            return false;
        run->unsaved = measured;
        if (!crash.reason)
            break;
        blame(run, &asked, crash);
        if (!stop_worker(run, error))
            return false;
    }
    run->progress.done++;
    return true;
}

static bool measure_process(ModuleRun *run, size_t process, Error *error)
{
    const WorkerState *worker = run->worker;
    bool ok = true;
    for (size_t trial = 0; ok && trial < worker->catalog.trials.count; trial++)
        if (process < worker_processes_left(worker, run->job, trial))
            ok = measure_trial(run, trial, process, error);
    return stop_worker(run, error) && ok;
}

/* Takes up a trial where an interruption left it, which as a rule is at its start. */
static void recall_trial(RunWriter *writer, WorkerState *worker, size_t index)
{
    const Entries *trial = &worker->catalog.trials.items[index];
    CaseProgress *progress = worker->case_progress[index];
    for (size_t i = 0; progress->is_ours && i < trial->count; i++) {
        const Entry *entry = &trial->items[i];
        Tally tally =
            run_writer_recall(writer, worker->spec->runs.items[entry->side], entry->result.name);
        if (tally.status == STATUS_FAILED)
            worker->failed[index] |= (EntrySet)1 << i;
        else if (tally.processes < progress->processes_done)
            progress->processes_done = tally.processes;
    }
}

static size_t count_steps(const Job *job, const WorkerState *workers)
{
    size_t steps = 0;
    for (const WorkerState *worker = workers; worker < workers + job->specs.count; worker++)
        for (size_t trial = 0; trial < worker->catalog.trials.count; trial++)
            steps += worker_processes_left(worker, job, trial);
    return steps;
}

static bool measure_all(ModuleRun *run, Error *error)
{
    const Job *job = run->job;
    WorkerState *workers = workers_list_cases(&run->plan, job, error);
    if (!workers || !run_writer_open(run->writer, run->plan.cases, error))
        return false;
    for (WorkerState *worker = workers; worker < workers + job->specs.count; worker++)
        for (size_t trial = 0; trial < worker->catalog.trials.count; trial++)
            recall_trial(run->writer, worker, trial);
    for (size_t i = 0; job->explains && i < job->specs.count; i++)
        if (!explain_worker(&run->explanations, job, &workers[i], error))
            return false;
    run->progress = progress_start(count_steps(job, workers));
    for (size_t process = 0; process < job->processes; process++) {
        for (size_t turn = 0; turn < job->specs.count; turn++) {
            run->worker = &workers[job_spec_at(job, process, turn)];
            if (!measure_process(run, process, error))
                return false;
        }
    }
    return true;
}

bool modules_measure(const Job *job, RunWriter *writer, Error *error)
{
    Arena *arena = arena_new();
    ModuleRun run = {.job = job,
                     .writer = writer,
                     .plan = {.arena = arena, .shard = job->shard},
                     .explanations = {.arena = arena}};
    bool ok = measure_all(&run, error);
    progress_clear(&run.progress);
    arena_free(arena);
    return ok;
}
