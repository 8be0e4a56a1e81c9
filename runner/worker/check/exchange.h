/* Carries things from the first build's worker to the others', where they cannot share a process.
 * They travel as files, named by their case. Giving does nothing in a worker that is not the giver,
 * and taking finds nothing in one that is. */
#ifndef RUNNER_WORKER_CHECK_EXCHANGE_H
#define RUNNER_WORKER_CHECK_EXCHANGE_H

#include "runner/worker/check/buffers.h"

typedef enum { TOPIC_BUFFERS, TOPIC_FRESH_INPUTS } Topic;

/* One block of plain data for each case and topic. */
void exchange_give_bytes(BenchCase *c, Topic topic, const void *bytes, size_t count);
bool exchange_take_bytes(BenchCase *c, Topic topic, void *bytes, size_t count);

/* What the buffer holds now. False if it was not given. */
bool exchange_give(BenchCase *c, const Buffer *buffer);
/* What was given for a buffer of this name and shape, for host_memory_free; or NULL. */
void *exchange_take(BenchCase *c, const Buffer *buffer);

#endif
