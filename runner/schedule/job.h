/* A job: the runs that one bench-run measures, and the processes that measure them. */
#ifndef RUNNER_SCHEDULE_JOB_H
#define RUNNER_SCHEDULE_JOB_H

#include "db/store/fingerprint.h"
#include "runner/cli/sides.h"

/* Sides that are measured in one process. Paired sides are one worker. Sides that cannot share a
 * process are a worker each, and take turns. */
typedef struct {
    Runs runs; /* the request's sides, in order */
    Words environment;
    const char *folder;  /* to run in, or NULL for ours */
    Request request;     /* for a worker; or else */
    const char *program; /* which measures by itself */
} WorkerSpec;

typedef struct {
    Runs runs; /* all sides: described, but not yet stored */
    LIST(WorkerSpec) specs;
    Words program_arguments;
    const char *database; /* NULL stores nothing */
    size_t processes;     /* of each worker */
    double timeout_seconds;
    const char *name; /* by --job, or NULL */
    Shard shard;
    bool resumes, explains;
    Fingerprint method; /* of all but the cases that its shards, and a resumption, must agree on */
    /* Hears of each result as it comes. May be NULL. */
    void (*observe)(const Run *run, const Case *result);
} Job;

/* From builds that have been made. The caller frees the job's runs, also after a failure. */
bool job_describe(Arena *arena, const Settings *settings, const Choice *choice,
                  const char *workspace, Job *job, Error *error);

/* Whose turn it is. Every other process takes the workers backwards, so that a steady drift favours
 * none of them. */
size_t job_spec_at(const Job *job, size_t process, size_t turn);

#endif
