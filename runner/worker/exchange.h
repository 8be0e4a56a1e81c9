/* Carries outputs from one build's worker to another's, where the two cannot share a process. They
 * travel as files, named by the case, the buffer and the inputs, so only like meets like. */
#ifndef RUNNER_WORKER_EXCHANGE_H
#define RUNNER_WORKER_EXCHANGE_H

#include "runner/worker/buffers.h"

/* Leaves what the buffer holds now for the other builds. False if this worker is not the one that
 * gives, or there is no room. */
bool exchange_give(BenchCase *c, const Buffer *buffer);

/* What the first build left, in memory for host_memory_free; or NULL. */
void *exchange_take(BenchCase *c, const Buffer *buffer);

#endif
