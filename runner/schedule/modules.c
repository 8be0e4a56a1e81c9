/* Measures modules: every trial, in every process, through as many workers as it takes. */
#include "runner/schedule/scheduler.h"

#include "common/cli/interrupt.h"
#include "common/cli/notice.h"
#include "common/system/files.h"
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
    const char *exchange_folder; /* NULL until sides are measured apart */
} ModuleRun;

static bool save(ModuleRun *run, Error *error)
{
    if (run->schedule->job->observe)
        progress_clear(&run->schedule->progress);
    LIST_EACH (entry, &run->unsaved.entries) {
        entry->result.position = shard_plan_position(&run->schedule->plan, entry->result.name);
        if (run->worker->side != ALL_SIDES && run->worker->setting)
            notes_add_once(run->unsaved_arena, &entry->result.notes,
                           (Note){NOTE_MEASURED_APART, .name = run->worker->setting});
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
    Runs runs = worker_runs(run->worker);
    run->supervisor = worker_start(scratch, run->schedule->job, run->worker, &environment, error);
    bool ok = run->supervisor &&
              run_writer_add_process(run->schedule->writer, &runs, &environment, error);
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
static void fail_suspects(ModuleRun *run, const MeasureRequest *asked, Crash crash)
{
    EntrySet blamed = worker_mark_failed(run->worker, asked, crash);
    const Entries *trial = &run->worker->catalog.trials.items[asked->trial];
    for (size_t i = 0; i < trial->count; i++) {
        Entry entry = trial->items[i];
        entry.result.status = STATUS_FAILED;
        entry.result.reason = crash.reason;
        if (blamed >> i & 1)
            LIST_PUSH(run->unsaved_arena, &run->unsaved.entries, entry);
    }
}

static void handle_crash(ModuleRun *run, const MeasureRequest *asked, Crash crash)
{
    static const char *const consequences[ATTEMPT_COUNT] = {
        [ATTEMPT_GRAPHS] = "is not timed as a graph",
        [ATTEMPT_STREAMS] = "stays on one stream",
        [ATTEMPT_FRESH_INPUTS] = "is checked on one set of inputs only",
        [ATTEMPT_DEVICE_CLOCK] = "is not timed by the GPU's clock",
        [ATTEMPT_POISON] = "has its outputs reset before every call",
        [ATTEMPT_EXPLAINING] = "is not profiled in the process that times it",
    };
    if (!worker_rule_out(run->worker, asked->trial, crash.attempt)) {
        fail_suspects(run, asked, crash);
        return;
    }
    progress_clear(&run->schedule->progress);
    notice("%s %s: when that was tried, %s",
           text_visible(run->unsaved_arena,
                        run->worker->catalog.trials.items[asked->trial].items[0].result.benchmark),
           consequences[crash.attempt], text_visible(run->unsaved_arena, crash.reason));
}

/* A setting lasts as long as its process, and a module may set it only once. So the trials that
 * follow are not paired either. */
static bool must_separate(ModuleRun *run, size_t trial, const MeasureResult *measured)
{
    WorkerState *worker = run->worker;
    LIST_EACH (entry, &measured->entries) {
        const Note *change = notes_find(&entry->result.notes, NOTE_CHANGES_SETTING);
        if (!change || !worker->request.is_paired || run->schedule->job->caller)
            continue;
        worker->first_apart = trial;
        worker->setting = arena_text(run->schedule->arena, change->name);
        progress_clear(&run->schedule->progress);
        notice("%s changes %s, so the sides will take turns in processes of their own",
               worker->spec->runs.items[entry->side]->label, worker->setting);
        return true;
    }
    return false;
}

static bool was_probed(const MeasureResult *measured)
{
    LIST_EACH (entry, &measured->entries)
        if (entry->explanation)
            return true;
    return false;
}

static bool measure_trial(ModuleRun *run, size_t index, size_t process, Error *error)
{
    const WorkerState *worker = run->worker;
    const Entries *trial = &worker->catalog.trials.items[index];
    const char *name = trial->items[0].result.name;
    MeasureRequest asked = {.trial = index,
                            .shuffle_seed = (worker->request.seed ^ hash_text(name)) +
                                            worker->case_progress[index]->processes_done + process};
    explain_recall_choices(&run->explanations, worker, &asked);
    while ((asked.entries = worker_entries_left(worker, index))) {
        if (interrupt_pending(error) || (!run->supervisor && !start_worker(run, error)))
            return false;
        asked.attempts = worker->attempts[index];
        supervisor_send(run->supervisor, &asked);
        if (!save(run, error))
            return false;
        progress_show(&run->schedule->progress, name);

        Crash crash;
        MeasureResult measured = {0};
        run->unsaved_arena = arena_new();
        if (!supervisor_await_result(run->supervisor, run->unsaved_arena, &measured, &crash, error))
            return false;
        if (!crash.reason) {
            run->unsaved = must_separate(run, index, &measured) ? (MeasureResult){0} : measured;
            return !was_probed(&measured) || stop_worker(run, error);
        }
        handle_crash(run, &asked, crash);
        if (!stop_worker(run, error))
            return false;
    }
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
    for (WorkerState *worker = workers; worker < end; worker++) {
        for (size_t trial = 0; trial < worker->catalog.trials.count; trial++)
            *steps += worker_processes_left(worker, job, trial);
        if (job->explains && !explain_worker(&run->explanations, job, worker, error))
            return false;
    }
    return true;
}

/* The trials that are paired, or one side of those that are not. `repeat` counts among the
 * processes that stand in for one of the job's. */
static bool measure_process(ModuleRun *run, WorkerState *worker, size_t process, size_t repeat,
                            Error *error)
{
    bool is_apart = worker->side != ALL_SIDES, ok = true;
    run->worker = worker;
    for (size_t trial = 0; ok && trial < worker->catalog.trials.count; trial++) {
        if (is_apart != (trial >= worker->first_apart) ||
            process >= worker_processes_left(worker, run->schedule->job, trial))
            continue;
        ok = measure_trial(run, trial, process + repeat, error);
        run->schedule->progress.done +=
            is_apart ? !repeat && !worker->side : trial < worker->first_apart;
    }
    return stop_worker(run, error) && ok;
}

/* The first side starts, since the others are compared with its outputs. */
static bool measure_apart(ModuleRun *run, const WorkerState *worker, size_t process, Error *error)
{
    const Job *job = run->schedule->job;
    size_t sides = worker->spec->runs.count;
    size_t repeats = (job->processes_apart + job->processes - 1) / job->processes;
    if (!run->exchange_folder &&
        !(run->exchange_folder = files_temporary_folder(run->schedule->arena, error)))
        return false;
    for (size_t repeat = 0; repeat < repeats; repeat++) {
        for (size_t turn = 0; turn < sides; turn++) {
            size_t side = (process + repeat) % 2 ? sides - 1 - turn : turn;
            WorkerState alone = worker_for_side(worker, side, run->exchange_folder);
            if (!measure_process(run, &alone, process, repeat, error))
                return false;
        }
    }
    return true;
}

static bool measure(Schedule *schedule, size_t index, size_t process, Error *error)
{
    ModuleRun *run = schedule->state;
    WorkerState *worker = &run->workers[index];
    return measure_process(run, worker, process, 0, error) &&
           (worker->first_apart == worker->catalog.trials.count ||
            measure_apart(run, worker, process, error));
}

static void finish(Schedule *schedule, UNUSED Error *error)
{
    ModuleRun *run = schedule->state;
    if (run->workers)
        supervisor_stop(*run->workers->lister);
    files_remove(run->exchange_folder);
    explanations_finish(&run->explanations);
}

const Scheduler module_scheduler = {plan, prepare, measure, finish};
