/* The timers that --timing can name. Each is defined in a file, and listed in timers.c. */
#ifndef RUNNER_WORKER_MEASURE_TIMERS_H
#define RUNNER_WORKER_MEASURE_TIMERS_H

#include "common/base/list.h"
#include "runner/worker/measure/timer.h"

/* The default for NULL, and NULL for a name that is not in timer_names. */
const Timer *timer_find(const char *name);
Words timer_names(Arena *arena);

#endif
