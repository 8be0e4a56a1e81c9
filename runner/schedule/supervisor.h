/* The parent's end of a worker process: starts it, talks to it, and sees it die or hang. */
#ifndef RUNNER_SCHEDULE_SUPERVISOR_H
#define RUNNER_SCHEDULE_SUPERVISOR_H

#include "runner/schedule/job.h"

typedef struct Supervisor Supervisor;

/* Starts a worker and waits for its catalog, which is built in `arena`. A worker that spends more
 * than `timeout_seconds` in one step has hung. */
Supervisor *supervisor_start(Arena *arena, const Request *request, const Team *team,
                             double timeout_seconds, Catalog *catalog, Error *error);
/* Lets the worker end, and kills it if it will not. Takes NULL. */
void supervisor_stop(Supervisor *supervisor);

/* Waits until the device is open. */
bool supervisor_await_ready(Supervisor *supervisor, Arena *arena, Properties *environment,
                            Error *error);

void supervisor_order(Supervisor *supervisor, const Order *order);

/* Why there is no outcome. */
typedef struct {
    const char *reason; /* NULL if the worker lives */
    EntrySet suspects;
} Death;

/* Waits for the last order's outcome, or the worker's death. Fails only if interrupted. */
bool supervisor_await_outcome(Supervisor *supervisor, Arena *arena, Outcome *outcome, Death *death,
                              Error *error);

#endif
