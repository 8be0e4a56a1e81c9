/* Keeps a job's runs in the database while they are measured. A run is incomplete until the very
 * end, so one that is killed at any moment is marked rightly, with every case that was saved. */
#ifndef RUNNER_SCHEDULE_RUN_WRITER_H
#define RUNNER_SCHEDULE_RUN_WRITER_H

#include "runner/schedule/job.h"

/* Start from {.job = job, .arena = arena}. A new database is made as late as can be, so that a
 * mistake in the command leaves no file behind. The job's runs gain ids and launches, but no cases.
 */
typedef struct {
    const Job *job;
    Arena *arena;
    Store *store;
    Piece piece;
    bool has_begun; /* the runs are stored, and so is this shard of them */
    Map earlier;    /* when resuming: from each label to its run's Holdings */
    Map failed;     /* the names of the cases that failed on some side */
} Ledger;

/* Call it first, with a fingerprint of the whole job's cases. It finds what there is to resume. */
bool ledger_open(Ledger *ledger, Digest cases, Error *error);
/* What was stored of a case before the interruption. A failure then counts as one now. */
Tally ledger_recall(Ledger *ledger, const Run *run, const char *name);
/* Recalls all of the run's cases, and gives the most launches that any had. */
size_t ledger_recall_launches(Ledger *ledger, const Run *run);

bool ledger_add_launch(Ledger *ledger, const Team *team, const Properties *environment,
                       Error *error);
/* Saves results of the team's newest launch, all or none, and what they add to its environment. */
bool ledger_add_outcome(Ledger *ledger, const Team *team, const Outcome *outcome, Error *error);
bool ledger_complete(Ledger *ledger, Error *error);
void ledger_close(Ledger *ledger);

#endif
