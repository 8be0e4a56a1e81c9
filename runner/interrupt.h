/* Ctrl-C, and its like, as something to ask about rather than sudden death. */
#ifndef RUNNER_INTERRUPT_H
#define RUNNER_INTERRUPT_H

#include "common/error.h"

/* From now on the first SIGINT, SIGTERM or SIGHUP is only noted. A second of its kind kills. */
void interrupt_watch(void);
/* Sets the error if one has come. */
bool interrupt_pending(Error *error);

#endif
