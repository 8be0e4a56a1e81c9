/* Child processes. None is started through a shell, so no argument is ever a command. */
#ifndef COMMON_SYSTEM_PROCESS_H
#define COMMON_SYSTEM_PROCESS_H

#include "common/base/error.h"
#include "common/base/text.h"

#include <signal.h>
#include <sys/types.h>

typedef struct {
    const char *const *argv; /* ends with NULL; argv[0] is found through PATH */
    const char *folder;      /* to run in, or NULL for ours */
    Words environment;       /* changes to ours: NAME=VALUE sets, and a bare NAME unsets */
    bool has_own_group;      /* so that it can be signalled together with its children */
    /* NULL starts it with all signals at their defaults, and unblocked. Otherwise it blocks these,
     * and ignores those that we ignore. */
    const sigset_t *signal_mask;
} Command;

/* The child's descriptor `child` is a copy of our descriptor `parent`. */
typedef struct {
    int child, parent;
} Redirect;

bool process_start(Command command, const Redirect *redirects, size_t redirect_count, pid_t *pid,
                   Error *error);
/* Leaves the child unreaped, so that its number, and its group's, stay its own. */
bool process_has_ended(pid_t pid);
/* Waits for the child to end, and gives its status as waitpid does. */
int process_wait(pid_t pid);
/* "exited with code 3", "was killed by signal 11 (Segmentation fault)" */
const char *process_ending(Arena *arena, int status);

typedef struct {
    Text output, errors; /* either may hold any bytes */
    int status;          /* as from waitpid: 0 is success */
} Captured;

/* Runs a program to its end with `input` as its standard input. Fails only if it cannot start. */
bool process_capture(Arena *arena, Command command, const char *input, Captured *captured,
                     Error *error);

#endif
