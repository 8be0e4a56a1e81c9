/* What is known of one worker, across its processes. */
#ifndef RUNNER_SCHEDULE_WORKER_STATE_H
#define RUNNER_SCHEDULE_WORKER_STATE_H

#include "runner/schedule/shard_plan.h"
#include "runner/schedule/supervisor.h"

typedef struct {
    const WorkerSpec *spec;
    Request request;
    Catalog catalog;
    CaseProgress **case_progress; /* by trial */
    EntrySet *failed;             /* by trial: those that took a worker down are not tried again */
} WorkerState;

/* One for each of the job's workers, with their cases entered in the plan. */
WorkerState *workers_list_cases(ShardPlan *plan, const Job *job, Error *error);

/* A worker that is ready for requests. `environment` is built in `arena`. */
Supervisor *worker_start(Arena *arena, const Job *job, const WorkerState *worker,
                         Properties *environment, Error *error);

size_t worker_processes_left(const WorkerState *worker, const Job *job, size_t trial);
/* The entries of a trial that are still worth trying. */
EntrySet worker_entries_left(const WorkerState *worker, size_t trial);
/* Marks as failed, and gives, the requested entries whose code was running. */
EntrySet worker_mark_failed(WorkerState *worker, const MeasureRequest *asked, Crash crash);

#endif
