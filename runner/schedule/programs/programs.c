/* Measures programs, unchanged, a process at a time. */
#include "runner/schedule/scheduler.h"

#include "common/model/traces.h"
#include "common/system/files.h"
#include "runner/schedule/programs/side.h"

enum { QUOTED_BYTES = 2000 };

typedef struct {
    Arena *arena;
    const Job *job;
    RunWriter *writer;
    const ProgramKind *kind;
    size_t processes; /* that each side still lacks */
    const char *workspace;
    ProgramSide *sides;
    const char **crashes; /* of each side: why it is no longer run, or NULL */
    Run *known;           /* the cases that any process has reported, without their values */
} ProgramRun;

static bool save(const ProgramRun *run, const WorkerSpec *spec, const Run *reported, Error *error)
{
    MeasureResult measured = {0};
    LIST_EACH (c, &reported->cases)
        LIST_PUSH(run->arena, &measured.entries, (Entry){.result = **c});
    const Properties *environment = reported->processes.count
                                        ? &reported->processes.items[0].environment
                                        : &measured.environment;
    return run_writer_add_process(run->writer, &spec->runs, environment, error) &&
           run_writer_add_result(run->writer, spec, &measured, error);
}

/* A traced program need not have another's kernels, but it must have a total. */
static void remember_cases(const ProgramRun *run, const Run *reported)
{
    LIST_EACH (c, &reported->cases)
        if (!run_find_case(run->known, (*c)->name) &&
            (!case_is_traced(*c) || *c == trace_total(reported)))
            run_add_namesake(run->known, *c);
}

static const char *describe_crash(const ProgramSide *side)
{
    if (side->status == TIMED_OUT)
        return arena_format(
            side->arena,
            "%s made no progress for %g s (see --timeout; output counts once it is flushed)",
            side->name, side->job->timeout_seconds);
    return arena_format(side->arena, "%s %s", side->name,
                        process_ending(side->arena, side->status));
}

/* The end of its output is where a program says why it stopped. */
static void tidy_up(const ProgramSide *side, bool has_failed)
{
    if (has_failed && !interrupt_pending(&(Error){0}))
        progress_quote(program_side_log(side, QUOTED_BYTES));
    files_remove(side->folder);
}

static void run_once(const ProgramRun *run, size_t index, Error *error)
{
    ProgramSide *side = &run->sides[index];
    Runs results = {0};
    bool ok = files_make_folder(side->folder, error) && run->kind->measure(side, &results, error);
    tidy_up(side, !ok || side->status);
    if (ok && side->status) {
        run->crashes[index] = describe_crash(side);
    } else if (ok) {
        remember_cases(run, results.items[0]);
        save(run, side->spec, results.items[0], error);
    }
    runs_free(&results);
}

/* A program that dies does not say in which case, so all of them fail. If no side ever reported a
 * case, the arguments are the likely cause. */
static void record_crash(const ProgramRun *run, size_t index, Error *error)
{
    if (!run->known->cases.count) {
        error_input(error, "%s", run->crashes[index]);
        return;
    }
    LIST_EACH (c, &run->known->cases) {
        (*c)->status = STATUS_FAILED;
        (*c)->reason = run->crashes[index];
    }
    save(run, run->sides[index].spec, run->known, error);
}

/* After an interruption the sides start again together, even where one was ahead. */
static size_t processes_left(const Job *job, RunWriter *writer)
{
    size_t done = job->processes;
    LIST_EACH (run, &job->runs) {
        size_t own = run_writer_recall_processes(writer, *run);
        done = own < done ? own : done;
    }
    return job->processes - done;
}

static void prepare_side(const ProgramRun *run, size_t index, Error *error)
{
    const WorkerSpec *spec = &run->job->specs.items[index];
    const char *folder = path_from(run->arena, run->workspace, "process");
    ProgramSide *side = &run->sides[index];
    *side = (ProgramSide){run->arena, run->job,
                          spec,       spec->runs.items[0]->source,
                          folder,     .log = path_from(run->arena, folder, "log")};
    if (run->kind->prepare && files_make_folder(folder, error))
        tidy_up(side, !run->kind->prepare(side, error));
}

static bool prepare(Schedule *schedule, size_t *steps, Error *error)
{
    Arena *arena = schedule->arena;
    const Job *job = schedule->job;
    ProgramRun *run = schedule->state = ARENA_NEW(arena, ProgramRun);
    *run = (ProgramRun){.arena = arena,
                        .job = job,
                        .writer = schedule->writer,
                        .kind = job->traces          ? &traced_program
                                : job->hints.pattern ? &printing_program
                                                     : &framework_program,
                        .processes = processes_left(job, schedule->writer),
                        .workspace = files_temporary_folder(arena, error),
                        .sides = arena_array(arena, job->specs.count, sizeof(ProgramSide)),
                        .crashes = arena_array(arena, job->specs.count, sizeof(char *)),
                        .known = run_new()};
    for (size_t i = 0; i < job->specs.count && !error->code; i++)
        prepare_side(run, i, error);
    *steps = run->processes * job->specs.count;
    return !error->code;
}

static bool measure(Schedule *schedule, size_t worker, size_t process, Error *error)
{
    const ProgramRun *run = schedule->state;
    if (process >= run->processes)
        return true;
    progress_show(&schedule->progress, run->sides[worker].name);
    if (!run->crashes[worker])
        run_once(run, worker, error);
    schedule->progress.done++;
    return !error->code;
}

static void finish(Schedule *schedule, Error *error)
{
    const ProgramRun *run = schedule->state;
    for (size_t i = 0; i < run->job->specs.count && !error->code; i++)
        if (run->crashes[i])
            record_crash(run, i, error);
    run_free(run->known);
    files_remove(run->workspace);
}

const Scheduler program_scheduler = {.prepare = prepare, .measure = measure, .finish = finish};
