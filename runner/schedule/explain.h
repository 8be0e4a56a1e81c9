/* --explain: an untimed pass that lists each variant's kernels. It has workers of its own, since
 * the probe that sees the kernels would also slow the timed ones. */
#ifndef RUNNER_SCHEDULE_EXPLAIN_H
#define RUNNER_SCHEDULE_EXPLAIN_H

#include "runner/schedule/worker_state.h"

typedef struct {
    Arena *arena;
    Map results; /* by side and case */
} Explanations;

/* Explains the trials that the worker has yet to measure. A variant that fails here is still
 * timed. */
bool explain_worker(Explanations *explanations, const Job *job, const WorkerState *worker,
                    Error *error);

/* Gives a timed entry of this worker the kernels that the untimed pass found, or a note. */
void explain_attach(const Explanations *explanations, Arena *arena, const WorkerSpec *spec,
                    Entry *entry);

#endif
