/* Ctrl-C, and its like, as something to ask about rather than sudden death. */
#ifndef COMMON_CLI_INTERRUPT_H
#define COMMON_CLI_INTERRUPT_H

#include "common/base/process.h"

/* From now on the first SIGINT, SIGTERM or SIGHUP is only noted; a second of its kind kills. So is
 * a broken pipe, until interrupt_relax. */
void interrupt_watch(void);
void interrupt_relax(void);
/* Sets the error if one has come. */
bool interrupt_pending(Error *error);

/* Runs a command with no input, and both its outputs going to the descriptor `output`. If it is
 * interrupted, times out or fails, all that it has started is stopped too. `status` is as from
 * waitpid, or TIMED_OUT. */
bool interrupt_run(Command command, int output, double timeout_seconds, int *status, Error *error);
enum { TIMED_OUT = -1 };

#endif
