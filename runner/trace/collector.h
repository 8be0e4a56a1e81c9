/* Gathers what the program and its children report: finds their rings as they appear in a folder,
 * empties them, and sees how each ended. */
#ifndef RUNNER_TRACE_COLLECTOR_H
#define RUNNER_TRACE_COLLECTOR_H

#include "common/model/results.h"
#include "runner/devices/kernel_record.h"

#include <sys/types.h>

/* Hears of each kernel, copy and memset. */
typedef void Listener(void *context, pid_t process, const KernelRecord *record);

/* What is known of a process besides its work. */
typedef struct {
    Properties environment;
    Words gaps; /* each way in which work may be missing, as a sentence */
} Account;

typedef struct Collector Collector;

/* The folder must exist. The collector and its account live in `arena`. */
Collector *collector_new(Arena *arena, const char *folder, Listener *listen, void *context);
/* Passes on what has come. False if that was so little that there is time for a pause. */
bool collector_poll(Collector *collector);
/* Passes on the rest, and lets go of any process that is still running. */
Account collector_finish(Collector *collector);

#endif
