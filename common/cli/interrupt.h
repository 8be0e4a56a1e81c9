/* Turns Ctrl-C and similar signals into a flag that the program polls, so that it can clean up. */
#ifndef COMMON_CLI_INTERRUPT_H
#define COMMON_CLI_INTERRUPT_H

#include "common/system/process.h"

/* From now on the first SIGINT, SIGTERM or SIGHUP only sets the flag; a second of the same kind
 * kills. A broken pipe sets the flag too, until interrupt_relax. */
void interrupt_watch(void);
void interrupt_relax(void);
/* Whether such a signal has come. If so, it sets the error. */
bool interrupt_pending(Error *error);

/* How a command is waited for. If zeroed, there is no timeout. */
typedef struct {
    double timeout_seconds; /* without progress: that is, output, or what `attend` finds */
    /* Is called every few milliseconds, and gives whether there was progress. May be NULL. */
    bool (*attend)(void *context);
    void *context;
} Watch;

/* Runs a command with no input, and both its outputs going to the descriptor `output`. If it is
 * interrupted, times out or fails, all that it has started is stopped too. `status` is as from
 * waitpid, or TIMED_OUT. */
bool interrupt_run(Command command, int output, Watch watch, int *status, Error *error);
enum { TIMED_OUT = -1 };

#endif
