/* What is known of one team, across its launches. */
#ifndef RUNNER_SCHEDULE_WORKER_STATE_H
#define RUNNER_SCHEDULE_WORKER_STATE_H

#include "runner/schedule/shard_plan.h"
#include "runner/schedule/supervisor.h"

typedef struct {
    const Team *team;
    Request request;
    Catalog catalog;
    Topic **topics; /* by trial */
    EntrySet *dead; /* by trial: those that took a worker down are not tried again */
} Roster;

/* One for each of the job's teams, with their cases entered in the agenda. */
Roster *rosters_call(Agenda *agenda, const Job *job, Error *error);

/* A worker that is ready for orders. `environment` is built in `arena`. */
Supervisor *roster_start_worker(Arena *arena, const Job *job, const Roster *roster,
                                Properties *environment, Error *error);

size_t roster_launches_left(const Roster *roster, const Job *job, size_t trial);
/* The entries of a trial that are still worth trying. */
EntrySet roster_living(const Roster *roster, size_t trial);
/* Marks as dead, and gives, the ordered entries whose code was running. */
EntrySet roster_bury(Roster *roster, const Order *order, Death death);

#endif
