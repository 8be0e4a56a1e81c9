/* Ends the processes that a worker leaves behind. A process group would do that too, but the
 * terminal's Ctrl-Z would then not reach the worker, nor could a module read from the terminal. */
#ifndef RUNNER_SCHEDULE_ORPHANS_H
#define RUNNER_SCHEDULE_ORPHANS_H

#include "common/base/list.h"

#include <sys/types.h>

typedef LIST(pid_t) Pids;

/* From now on, a descendant whose parent ends becomes our child. Gives the children that we have
 * already, such as those of a shell that has replaced itself with us. */
Pids orphans_adopt(Arena *arena);

/* Kills and reaps every child but those, and what they leave behind in turn. */
void orphans_end(Arena *arena, const Pids *spared);

#endif
