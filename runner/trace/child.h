/* Runs the traced program as a transparent child. It inherits our streams, terminal and signal
 * settings, it gets the signals that are sent to us, and we exit as it did. */
#ifndef RUNNER_TRACE_CHILD_H
#define RUNNER_TRACE_CHILD_H

#include "common/system/process.h"

typedef struct {
    sigset_t watched, inherited_mask;
    pid_t pid;
    int status;       /* as from waitpid, once it has ended */
    int interruption; /* the signal that asked us to stop, or 0 */
} Child;

/* From now on, signals that would end us wait for child_wait. */
Child child_prepare(void);
bool child_start(Child *child, Command command, Error *error);
/* Relays signals for up to `seconds`, which is below 1. True once the program has ended. */
bool child_wait(Child *child, double seconds);

/* For main. Dies by the signal that killed the program, if one did; else gives its exit code. */
int child_propagate_status(int status);

#endif
