#include "runner/programs.h"

#include "common/process.h"
#include "db/formats/formats.h"
#include "runner/builds/files.h"
#include "runner/interrupt.h"
#include "runner/progress.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WATCH_MICROSECONDS = 5000 };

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
    LIST_EACH (word, arguments)
        LIST_PUSH(arena, &argv, *word);
    LIST_PUSH(arena, &argv, NULL);
    int file = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (file < 0)
        return error_system(error, "cannot write %s", log);
    const Redirect redirects[] = {{STDOUT_FILENO, file}, {STDERR_FILENO, file}};
    pid_t pid;
    bool ok = process_start((Command){argv.items, NULL, team->environment}, redirects,
                            COUNT_OF(redirects), &pid, error);
    close(file);
    for (double waited = 0; ok && waitpid(pid, status, WNOHANG) == 0;
         waited += 1e-6 * WATCH_MICROSECONDS) {
        ok = !interrupt_pending(error) &&
             (waited < job->timeout_seconds ||
              error_set(error, EXIT_FOUND, "%s ran for over %g s (see --timeout)", team->program,
                        job->timeout_seconds));
        if (ok) {
            usleep(WATCH_MICROSECONDS);
        } else {
            kill(pid, SIGKILL);
            process_wait(pid);
        }
    }
    return ok && !interrupt_pending(error);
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

static bool save(Arena *arena, Ledger *ledger, const Team *team, const Run *reported, Error *error)
{
    Outcome outcome = {0};
    LIST_EACH (c, &reported->cases)
        LIST_PUSH(arena, &outcome.entries, (Entry){0, **c});
    const Properties *environment =
        reported->launches.count ? &reported->launches.items[0].environment : &outcome.environment;
    return ledger_add_launch(ledger, team, environment, error) &&
           ledger_add_outcome(ledger, team, &outcome, error);
}

static bool launch_once(Arena *arena, const Job *job, Ledger *ledger, const Team *team,
                        const Framework *framework, const char *folder, Error *error)
{
    const char *results = path_from(arena, folder, "results.json"),
               *log = path_from(arena, folder, "log");
    /* Ours come first: NVBench's flags apply to the --benchmark before them, if there is one. */
    Words arguments = {0};
    bool is_joined = text_ends_with(framework->output, "=");
    if (!is_joined)
        LIST_PUSH(arena, &arguments, framework->output);
    LIST_PUSH(arena, &arguments,
              arena_format(arena, "%s%s", is_joined ? framework->output : "", results));
    if (framework->more)
        LIST_PUSH(arena, &arguments, framework->more);
    LIST_EACH (word, &job->program_arguments)
        LIST_PUSH(arena, &arguments, *word);

    int status = 0;
    if (!files_make_folder(folder, error) ||
        !run_program(arena, job, team, &arguments, log, &status, error))
        return false;
    Runs runs = {0};
    Error unreadable = {0};
    const char *name = team->runs.items[0]->source;
    if (status == 0 && formats_read(arena, results, &(Hints){0}, &runs, &unreadable)) {
        save(arena, ledger, team, runs.items[0], error);
    } else {
        progress_quote(read_log(arena, log, 2000));
        if (status == 0)
            error_input(error, "%s reported no results: %s", name, unreadable.message);
        else /* with no file begun, it never got past its arguments */
            error_set(error, path_exists(results) ? EXIT_FOUND : EXIT_BAD_INPUT, "%s %s", name,
                      process_ending(arena, status));
    }
    runs_free(&runs);
    files_remove(folder);
    return !error->code;
}

bool programs_measure(const Job *job, Ledger *ledger, Error *error)
{
    Arena *arena = arena_new();
    const char *folder = files_temporary_folder(arena, error);
    const Framework **kinds = arena_array(arena, job->teams.count, sizeof *kinds);
    for (size_t i = 0; i < job->teams.count && !error->code; i++)
        kinds[i] = identify(arena, job, &job->teams.items[i], folder, error);

    Progress progress = progress_start(job->launches * job->teams.count);
    for (size_t launch = 0; launch < job->launches; launch++) {
        for (size_t turn = 0; turn < job->teams.count && !error->code; turn++, progress.done++) {
            size_t i = job_team_at(job, launch, turn);
            progress_show(&progress, job->teams.items[i].runs.items[0]->source);
            launch_once(arena, job, ledger, &job->teams.items[i], kinds[i],
                        path_from(arena, folder, "launch"), error);
        }
    }
    progress_clear(&progress);
    files_remove(folder);
    arena_free(arena);
    return !error->code;
}
