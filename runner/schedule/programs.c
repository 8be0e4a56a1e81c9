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
static bool run_program(Arena *arena, const Job *job, const Team *team, const Words *arguments,
                        const char *log, int *status, Error *error)
{
    Words argv = {0};
    LIST_PUSH(arena, &argv, team->program);
    LIST_APPEND(arena, &argv, arguments);
    LIST_PUSH(arena, &argv, NULL);
    int file = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (file < 0)
        return error_system(error, "cannot write %s", log);
    Command command = {
        .argv = argv.items, .folder = team->folder, .environment = team->environment};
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

static const Framework *identify(Arena *arena, const Job *job, const Team *team, const char *folder,
                                 Error *error)
{
    const char *log = path_from(arena, folder, "help");
    int status;
    if (!run_program(arena, job, team, &(Words){(const char *[]){"--help"}, 1, 1}, log, &status,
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
                team->runs.items[0]->source);
    return NULL;
}

/* One side's program, across its launches. */
typedef struct {
    const Team *team;
    const Framework *framework;
    const char *death; /* why it is no longer launched, or NULL */
} Entrant;

typedef struct {
    Arena *arena;
    const Job *job;
    Ledger *ledger;
    const char *folder; /* for one launch's files */
    Run *known;         /* the names and axes of all cases that any launch has reported */
} Tournament;

static bool save(const Tournament *tournament, const Team *team, const Run *reported, Error *error)
{
    Outcome outcome = {0};
    LIST_EACH (c, &reported->cases) {
        LIST_PUSH(tournament->arena, &outcome.entries, (Entry){0, **c});
        run_case_by_name(tournament->known, (*c)->name);
    }
    const Properties *environment =
        reported->launches.count ? &reported->launches.items[0].environment : &outcome.environment;
    return ledger_add_launch(tournament->ledger, team, environment, error) &&
           ledger_add_outcome(tournament->ledger, team, &outcome, error);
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

static void launch_once(const Tournament *tournament, Entrant *entrant, Error *error)
{
    Arena *arena = tournament->arena;
    const Job *job = tournament->job;
    const char *results = path_from(arena, tournament->folder, "results.json");
    const char *log = path_from(arena, tournament->folder, "log");
    const char *name = entrant->team->runs.items[0]->source;
    Words arguments = list_arguments(arena, job, entrant->framework, results);
    int status = 0;
    if (!files_make_folder(tournament->folder, error) ||
        !run_program(arena, job, entrant->team, &arguments, log, &status, error))
        return;
    Runs runs = {0};
    Error unreadable = {0};
    if (status == 0 && formats_read(arena, results, &(Hints){0}, &runs, &unreadable)) {
        save(tournament, entrant->team, runs.items[0], error);
    } else {
        progress_quote(read_log(arena, log, 2000));
        if (status == 0)
            error_input(error, "%s reported no results: %s", name, unreadable.message);
        else if (status == TIMED_OUT)
            entrant->death = arena_format(arena, "%s ran for over %g s (see --timeout)", name,
                                          job->timeout_seconds);
        else
            entrant->death = arena_format(arena, "%s %s", name, process_ending(arena, status));
    }
    runs_free(&runs);
    files_remove(tournament->folder);
}

/* A program that dies does not say in which case, so all of them fail. If no side ever reported a
 * case, the arguments are the likely cause. */
static void record_death(const Tournament *tournament, const Entrant *entrant, Error *error)
{
    if (!tournament->known->cases.count) {
        error_input(error, "%s", entrant->death);
        return;
    }
    LIST_EACH (c, &tournament->known->cases) {
        (*c)->status = STATUS_FAILED;
        (*c)->reason = entrant->death;
    }
    save(tournament, entrant->team, tournament->known, error);
}

/* After an interruption the sides start again together, even where one was ahead. */
static size_t launches_left(const Job *job, Ledger *ledger)
{
    size_t done = job->launches;
    LIST_EACH (run, &job->runs) {
        size_t own = ledger_recall_launches(ledger, *run);
        done = own < done ? own : done;
    }
    return job->launches - done;
}

bool programs_measure(const Job *job, Ledger *ledger, Error *error)
{
    if (!ledger_open(ledger, (Digest){0}, error))
        return false;
    size_t launches = launches_left(job, ledger);
    Arena *arena = arena_new();
    const char *folder = files_temporary_folder(arena, error);
    const Tournament tournament = {arena, job, ledger, path_from(arena, folder, "launch"),
                                   run_new()};
    Entrant *entrants = arena_array(arena, job->teams.count, sizeof *entrants);
    for (size_t i = 0; i < job->teams.count && !error->code; i++)
        entrants[i] = (Entrant){&job->teams.items[i],
                                identify(arena, job, &job->teams.items[i], folder, error), NULL};

    Progress progress = progress_start(launches * job->teams.count);
    for (size_t launch = 0; launch < launches; launch++) {
        for (size_t turn = 0; turn < job->teams.count && !error->code; turn++, progress.done++) {
            size_t i = job_team_at(job, launch, turn);
            progress_show(&progress, job->teams.items[i].runs.items[0]->source);
            if (entrants[i].framework && !entrants[i].death)
                launch_once(&tournament, &entrants[i], error);
        }
    }
    progress_clear(&progress);
    for (size_t i = 0; i < job->teams.count && !error->code; i++)
        if (entrants[i].death)
            record_death(&tournament, &entrants[i], error);
    run_free(tournament.known);
    files_remove(folder);
    arena_free(arena);
    return !error->code;
}
