/* Measures modules: every trial, in every process, through as many workers as it takes. */
#include "runner/schedule/scheduler.h"

#include "common/cli/interrupt.h"
#include "runner/schedule/explain.h"

typedef struct {
    Schedule *schedule;
    Explanations explanations;
    WorkerState *workers;
    WorkerState *worker;    /* whose turn it is */
    Supervisor *supervisor; /* NULL between a crash and the next request */
    /* The last result is saved while the worker is busy with the next, so it never waits for a
     * disk. */
    MeasureResult unsaved;
    Arena *unsaved_arena;
} ModuleRun;

static bool save(ModuleRun *run, Error *error)
{
    if (run->schedule->job->observe)
        progress_clear(&run->schedule->progress);
    LIST_EACH (entry, &run->unsaved.entries) {
        entry->result.position = shard_plan_position(&run->schedule->plan, entry->result.name);
        if (run->schedule->job->explains)
            explain_attach(&run->explanations, run->unsaved_arena, run->worker->spec, entry);
    }
    bool ok = run_writer_add_result(run->schedule->writer, run->worker->spec, &run->unsaved, error);
    run->unsaved = (MeasureResult){0};
    arena_free(run->unsaved_arena);
    run->unsaved_arena = NULL;
    return ok;
}

static bool start_worker(ModuleRun *run, Error *error)
{
    Arena *scratch = arena_new();
    Properties environment;
    run->supervisor = worker_start(scratch, run->schedule->job, run->worker, &environment, error);
    bool ok = run->supervisor &&
              run_writer_add_process(run->schedule->writer, run->worker->spec, &environment, error);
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
        progress_show(&run->schedule->progress, name);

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
    run->schedule->progress.done++;
    return true;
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

static bool plan(Schedule *schedule, Error *error)
{
    Job *job = schedule->job;
    ModuleRun *run = schedule->state = ARENA_NEW(schedule->arena, ModuleRun);
    *run = (ModuleRun){schedule, .explanations.arena = schedule->arena,
                       .workers = workers_list_cases(&schedule->plan, job, error)};
    /* Where the loader puts two builds' host code can favour either by several percent, and for all
     * of one process. Pairing does not cancel that. */
    job->has_processes_by_device = job->processes == PROCESSES_BY_DEVICE;
    if (run->workers && job->has_processes_by_device)
        job->processes = run->workers->catalog.is_on_gpu ? 1 : SEVERAL_PROCESSES;
    return run->workers;
}

static bool prepare(Schedule *schedule, size_t *steps, Error *error)
{
    const Job *job = schedule->job;
    ModuleRun *run = schedule->state;
    WorkerState *workers = run->workers, *end = workers + job->specs.count;
    for (WorkerState *worker = workers; worker < end; worker++)
        for (size_t trial = 0; trial < worker->catalog.trials.count; trial++)
            recall_trial(schedule->writer, worker, trial);
    for (const WorkerState *worker = workers; worker < end; worker++) {
        for (size_t trial = 0; trial < worker->catalog.trials.count; trial++)
            *steps += worker_processes_left(worker, job, trial);
        if (job->explains && !explain_worker(&run->explanations, job, worker, error))
            return false;
    }
    return true;
}

static bool measure(Schedule *schedule, size_t worker, size_t process, Error *error)
{
    ModuleRun *run = schedule->state;
    run->worker = &run->workers[worker];
    bool ok = true;
    for (size_t trial = 0; ok && trial < run->worker->catalog.trials.count; trial++)
        if (process < worker_processes_left(run->worker, schedule->job, trial))
            ok = measure_trial(run, trial, process, error);
    return stop_worker(run, error) && ok;
}

const Scheduler module_scheduler = {.plan = plan, .prepare = prepare, .measure = measure};
