/* Measures Google Benchmark or NVBench programs, unchanged. */
#include "runner/schedule/scheduler.h"

#include "common/base/files.h"
#include "common/cli/interrupt.h"
#include "common/model/names.h"
#include "db/formats/formats.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* A framework is known by a flag in its --help. The result file's path follows `output`, or is
 * joined to it if that ends in "=". */
static const struct Framework {
    const char *output, *more;
} frameworks[] = {
    {"--benchmark_out=", "--benchmark_out_format=json"},
    {"--jsonbin", NULL}, /* NVBench, with every sample */
    {"--json", NULL},
};
typedef struct Framework Framework;

/* Runs the program to its end, or the timeout's, with its output going to `log`. */
static bool run_program(Arena *arena, const Job *job, const WorkerSpec *spec,
                        const Words *arguments, const char *log, int *status, Error *error)
{
    Words argv = {0};
    LIST_PUSH(arena, &argv, spec->program);
    LIST_APPEND(arena, &argv, arguments);
    LIST_PUSH(arena, &argv, NULL);
    int file = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (file < 0)
        return error_system(error, "cannot write %s", log);
    Command command = {
        .argv = argv.items, .folder = spec->folder, .environment = spec->environment};
    bool ok = interrupt_run(command, file, job->timeout_seconds, status, error);
    close(file);
    return ok;
}

/* The end of a log, where a program says why it stopped; and all of any --help. */
static const char *read_log(Arena *arena, const char *log, size_t most)
{
    char *text = arena_array(arena, most + 1, 1);
    int file = open(log, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return text;
    off_t size = lseek(file, 0, SEEK_END);
    if (pread(file, text, most, size > (off_t)most ? size - (off_t)most : 0) < 0)
        *text = '\0';
    close(file);
    return text;
}

static const Framework *identify(Arena *arena, const Job *job, const WorkerSpec *spec,
                                 const char *folder, Error *error)
{
    const char *log = path_from(arena, folder, "help");
    int status;
    if (!run_program(arena, job, spec, &(Words){(const char *[]){"--help"}, 1, 1}, log, &status,
                     error))
        return NULL;
    const char *help = read_log(arena, log, 1 << 20);
    for (size_t i = 0; i < COUNT_OF(frameworks); i++)
        if (strstr(help, frameworks[i].output))
            return &frameworks[i];
    progress_quote(read_log(arena, log, 2000));
    error_input(error,
                "%s is not a Google Benchmark or NVBench program: its --help names neither "
                "--benchmark_out nor --json",
                spec->runs.items[0]->source);
    return NULL;
}

/* One side's program, across its processes. */
typedef struct {
    const WorkerSpec *spec;
    const Framework *framework;
    const char *crash; /* why it is no longer run, or NULL */
} ProgramSide;

typedef struct {
    Arena *arena;
    const Job *job;
    RunWriter *writer;
    size_t processes;               /* that each side still lacks */
    const char *workspace, *folder; /* the second is in the first, and for one process's files */
    ProgramSide *sides;
    Run *known; /* the names and axes of all cases that any process has reported */
} ProgramRun;

static bool save(const ProgramRun *run, const WorkerSpec *spec, const Run *reported, Error *error)
{
    MeasureResult measured = {0};
    LIST_EACH (c, &reported->cases) {
        LIST_PUSH(run->arena, &measured.entries, (Entry){0, **c});
        run_case_by_name(run->known, (*c)->name);
    }
    const Properties *environment = reported->processes.count
                                        ? &reported->processes.items[0].environment
                                        : &measured.environment;
    return run_writer_add_process(run->writer, &spec->runs, environment, error) &&
           run_writer_add_result(run->writer, spec, &measured, error);
}

/* Ours come first: NVBench's flags apply to the --benchmark before them, if there is one. */
static Words list_arguments(Arena *arena, const Job *job, const Framework *framework,
                            const char *results)
{
    Words arguments = {0};
    bool is_joined = text_ends_with(framework->output, "=");
    if (!is_joined)
        LIST_PUSH(arena, &arguments, framework->output);
    LIST_PUSH(arena, &arguments,
              arena_format(arena, "%s%s", is_joined ? framework->output : "", results));
    if (framework->more)
        LIST_PUSH(arena, &arguments, framework->more);
    LIST_APPEND(arena, &arguments, &job->program_arguments);
    return arguments;
}

static void run_once(const ProgramRun *run, ProgramSide *side, Error *error)
{
    Arena *arena = run->arena;
    const Job *job = run->job;
    const char *results = path_from(arena, run->folder, "results.json");
    const char *log = path_from(arena, run->folder, "log");
    const char *name = side->spec->runs.items[0]->source;
    Words arguments = list_arguments(arena, job, side->framework, results);
    int status = 0;
    if (!files_make_folder(run->folder, error) ||
        !run_program(arena, job, side->spec, &arguments, log, &status, error))
        return;
    Runs runs = {0};
    Error unreadable = {0};
    if (status == 0 && formats_read_file(arena, results, &(Hints){0}, &runs, &unreadable)) {
        save(run, side->spec, runs.items[0], error);
    } else {
        progress_quote(read_log(arena, log, 2000));
        if (status == 0)
            error_input(error, "%s reported no results: %s", name, unreadable.message);
        else if (status == TIMED_OUT)
            side->crash = arena_format(arena, "%s ran for over %g s (see --timeout)", name,
                                       job->timeout_seconds);
        else
            side->crash = arena_format(arena, "%s %s", name, process_ending(arena, status));
    }
    runs_free(&runs);
    files_remove(run->folder);
}

/* A program that dies does not say in which case, so all of them fail. If no side ever reported a
 * case, the arguments are the likely cause. */
static void record_crash(const ProgramRun *run, const ProgramSide *side, Error *error)
{
    if (!run->known->cases.count) {
        error_input(error, "%s", side->crash);
        return;
    }
    LIST_EACH (c, &run->known->cases) {
        (*c)->status = STATUS_FAILED;
        (*c)->reason = side->crash;
    }
    save(run, side->spec, run->known, error);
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

static bool prepare(Schedule *schedule, size_t *steps, Error *error)
{
    Arena *arena = schedule->arena;
    const Job *job = schedule->job;
    const char *workspace = files_temporary_folder(arena, error);
    ProgramRun *run = schedule->state = ARENA_NEW(arena, ProgramRun);
    *run = (ProgramRun){.arena = arena,
                        .job = job,
                        .writer = schedule->writer,
                        .processes = processes_left(job, schedule->writer),
                        .workspace = workspace,
                        .folder = path_from(arena, workspace, "process"),
                        .sides = arena_array(arena, job->specs.count, sizeof(ProgramSide)),
                        .known = run_new()};
    for (size_t i = 0; i < job->specs.count && !error->code; i++)
        run->sides[i] =
            (ProgramSide){&job->specs.items[i],
                          identify(arena, job, &job->specs.items[i], workspace, error), NULL};
    *steps = run->processes * job->specs.count;
    return !error->code;
}

static bool measure(Schedule *schedule, size_t worker, size_t process, Error *error)
{
    const ProgramRun *run = schedule->state;
    ProgramSide *side = &run->sides[worker];
    if (process >= run->processes)
        return true;
    progress_show(&schedule->progress, side->spec->runs.items[0]->source);
    if (!side->crash)
        run_once(run, side, error);
    schedule->progress.done++;
    return !error->code;
}

static void finish(Schedule *schedule, Error *error)
{
    const ProgramRun *run = schedule->state;
    for (size_t i = 0; i < run->job->specs.count && !error->code; i++)
        if (run->sides[i].crash)
            record_crash(run, &run->sides[i], error);
    run_free(run->known);
    files_remove(run->workspace);
}

const Scheduler program_scheduler = {.prepare = prepare, .measure = measure, .finish = finish};
