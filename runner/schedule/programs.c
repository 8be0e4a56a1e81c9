#include "runner/schedule/programs.h"

#include "common/base/files.h"
#include "common/cli/interrupt.h"
#include "common/cli/progress.h"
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
    const char *folder; /* for one process's files */
    Run *known;         /* the names and axes of all cases that any process has reported */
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
    return run_writer_add_process(run->writer, spec, environment, error) &&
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

bool programs_measure(const Job *job, RunWriter *writer, Error *error)
{
    if (!run_writer_open(writer, (Fingerprint){0}, error))
        return false;
    size_t processes = processes_left(job, writer);
    Arena *arena = arena_new();
    const char *folder = files_temporary_folder(arena, error);
    const ProgramRun run = {arena, job, writer, path_from(arena, folder, "process"), run_new()};
    ProgramSide *sides = arena_array(arena, job->specs.count, sizeof *sides);
    for (size_t i = 0; i < job->specs.count && !error->code; i++)
        sides[i] = (ProgramSide){&job->specs.items[i],
                                 identify(arena, job, &job->specs.items[i], folder, error), NULL};

    Progress progress = progress_start(processes * job->specs.count);
    for (size_t process = 0; process < processes; process++) {
        for (size_t turn = 0; turn < job->specs.count && !error->code; turn++, progress.done++) {
            size_t i = job_spec_at(job, process, turn);
            progress_show(&progress, job->specs.items[i].runs.items[0]->source);
            if (sides[i].framework && !sides[i].crash)
                run_once(&run, &sides[i], error);
        }
    }
    progress_clear(&progress);
    for (size_t i = 0; i < job->specs.count && !error->code; i++)
        if (sides[i].crash)
            record_crash(&run, &sides[i], error);
    run_free(run.known);
    files_remove(folder);
    arena_free(arena);
    return !error->code;
}
