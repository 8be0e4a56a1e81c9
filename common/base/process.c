#include "common/base/process.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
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

bool process_start(Command command, const Redirect *redirects, size_t redirect_count, pid_t *pid,
                   Error *error)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (size_t i = 0; i < redirect_count; i++)
        posix_spawn_file_actions_adddup2(&actions, redirects[i].parent, redirects[i].child);
    if (command.folder)
        posix_spawn_file_actions_addchdir_np(&actions, command.folder);

    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, command.signal_mask ? &none : &all);
    posix_spawnattr_setsigmask(&attributes, command.signal_mask ? command.signal_mask : &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK |
                                              (command.has_own_group ? POSIX_SPAWN_SETPGROUP : 0));

    Arena *scratch = arena_new();
    int fault =
        posix_spawnp(pid, command.argv[0], &actions, &attributes, (char *const *)command.argv,
                     changed_environment(scratch, &command.environment));
    arena_free(scratch);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = fault;
    return !fault || error_system(error, "cannot run %s", command.argv[0]);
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
