#include "common/system/process.h"

#include "common/system/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_changed(const char *variable, const char *const *changes, size_t count)
{
    size_t length = strcspn(variable, "=");
    for (size_t i = 0; i < count; i++)
        if (strcspn(changes[i], "=") == length && strncmp(changes[i], variable, length) == 0)
            return true;
    return false;
}

static char *const *changed_environment(Arena *arena, const Words *changes)
{
    Words variables = {0};
    for (char **variable = environ; *variable; variable++)
        if (!is_changed(*variable, changes->items, changes->count))
            LIST_PUSH(arena, &variables, *variable);
    for (size_t i = 0; i < changes->count; i++) /* the last change to a name wins */
        if (strchr(changes->items[i], '=') &&
            !is_changed(changes->items[i], changes->items + i + 1, changes->count - i - 1))
            LIST_PUSH(arena, &variables, changes->items[i]);
    LIST_PUSH(arena, &variables, NULL);
    return (char *const *)variables.items;
}

/* The files that a program's name may mean. execvp would find them too, but hands one that is no
 * program to the shell. */
static Words places_of(Arena *arena, const char *program)
{
    Words places = {0};
    const char *path = getenv("PATH") ? getenv("PATH") : "/bin:/usr/bin";
    char *folders = arena_format(arena, "%s", !*program || strchr(program, '/') ? "" : path);
    for (const char *folder; (folder = strsep(&folders, ":"));)
        LIST_PUSH(arena, &places, path_from(arena, *folder ? folder : NULL, program));
    return places;
}

/* All that the child needs, since it shares our memory until its exec, and may allocate none. */
typedef struct {
    Command command;
    const Redirect *redirects;
    size_t redirect_count;
    Words places;
    char *const *environment;
    volatile int fault; /* the child's errno, if it could not exec */
} Start;

/* No handler of ours may run in the child. */
static void reset_signals(const sigset_t *mask)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction old;
        if (sigaction(number, NULL, &old) == 0 && !(mask && old.sa_handler == SIG_IGN))
            sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, mask ? mask : &none, NULL);
}

static bool redirect(Redirect stream)
{
    return stream.parent == stream.child ? fcntl(stream.child, F_SETFD, 0) == 0
                                         : dup2(stream.parent, stream.child) >= 0;
}

/* Returns only if it fails, with the errno. */
static int become_program(const Start *start)
{
    const Command *command = &start->command;
    for (size_t i = 0; i < start->redirect_count; i++)
        if (!redirect(start->redirects[i]))
            return errno;
    if ((command->folder && chdir(command->folder) != 0) ||
        (command->has_own_group && setpgid(0, 0) != 0))
        return errno;
    reset_signals(command->signal_mask);
    bool was_denied = false;
    LIST_EACH (place, &start->places) {
        execve(*place, (char *const *)command->argv, start->environment);
        was_denied |= errno == EACCES;
        if (errno != EACCES && errno != ENOENT && errno != ENOTDIR && errno != ESTALE)
            return errno;
    }
    return was_denied ? EACCES : errno;
}

/* This is posix_spawn's own way. That can set the child's folder only since glibc 2.29. */
static pid_t spawn(Start *start)
{
    sigset_t all, ours;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &ours);
    pid_t pid = vfork(); /* NOLINT: it advises posix_spawn */
    if (pid == 0) {
        start->fault = become_program(start); /* NOLINT: Linux allows calls here */
        _exit(EXIT_FAILURE);
    }
    if (pid < 0)
        start->fault = errno;
    else if (start->fault)
        process_wait(pid);
    pthread_sigmask(SIG_SETMASK, &ours, NULL);
    return pid;
}

bool process_start(Command command, const Redirect *redirects, size_t redirect_count, pid_t *pid,
                   Error *error)
{
    Arena *scratch = arena_new();
    Start start = {command, redirects, redirect_count,
                   .places = places_of(scratch, command.argv[0]),
                   .environment = changed_environment(scratch, &command.environment)};
    pid_t child = spawn(&start);
    arena_free(scratch);
    errno = start.fault;
    *pid = errno ? 0 : child;
    return *pid || error_system(error, "cannot run %s", command.argv[0]);
}

bool process_has_ended(pid_t pid)
{
    siginfo_t child = {0};
    return waitid(P_PID, (id_t)pid, &child, WEXITED | WNOHANG | WNOWAIT) != 0 || child.si_pid;
}

int process_wait(pid_t pid)
{
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

const char *process_ending(Arena *arena, int status)
{
    if (WIFSIGNALED(status))
        return arena_format(arena, "was killed by signal %d (%s)", WTERMSIG(status),
                            strsignal(WTERMSIG(status)));
    return arena_format(arena, "exited with code %d", WEXITSTATUS(status));
}

static Text read_back(Arena *arena, int file)
{
    Text text = text_new(arena);
    char chunk[1 << 14];
    for (ssize_t got; (got = pread(file, chunk, sizeof chunk, (off_t)text.length)) > 0;)
        text_add_slice(&text, chunk, (size_t)got);
    return text;
}

/* The streams are files in memory rather than pipes, so that no order of reads can deadlock. */
bool process_capture(Arena *arena, Command command, const char *input, Captured *captured,
                     Error *error)
{
    Redirect streams[3];
    bool ok = true;
    for (int i = 0; i < 3; i++) {
        streams[i] = (Redirect){i, memfd_create("stream", MFD_CLOEXEC)};
        ok = ok && streams[i].parent >= 0;
    }
    if (!ok || dprintf(streams[0].parent, "%s", input) < 0 ||
        lseek(streams[0].parent, 0, SEEK_SET) != 0)
        ok = error_system(error, "cannot make the streams for %s", command.argv[0]);

    pid_t pid;
    ok = ok && process_start(command, streams, COUNT_OF(streams), &pid, error);
    if (ok) {
        captured->status = process_wait(pid);
        captured->output = read_back(arena, streams[1].parent);
        captured->errors = read_back(arena, streams[2].parent);
    }
    for (int i = 0; i < 3; i++)
        if (streams[i].parent >= 0)
            close(streams[i].parent);
    return ok;
}
