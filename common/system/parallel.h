/* Doing independent pieces of work on several threads. */
#ifndef COMMON_SYSTEM_PARALLEL_H
#define COMMON_SYSTEM_PARALLEL_H

#include <stddef.h>

/* How many cores this process may run on. */
size_t parallel_count_cores(void);

typedef void ParallelWork(void *context, size_t index);

/* Does the work for every index under `count`, lowest first, and returns when all of it is done.
 * The caller's thread is one of the `threads`, and does it all if no other can be started. */
void parallel_for(size_t count, size_t threads, ParallelWork *work, void *context);

#endif
