/* Keeps a job's runs in the database while they are measured. A run is incomplete until the very
 * end, so one that is killed at any moment is marked rightly, with every case that was saved. */
#ifndef RUNNER_LEDGER_H
#define RUNNER_LEDGER_H

#include "db/store.h"
#include "runner/job.h"

/* Start from {.job = job}. The database is opened at the first launch, so that a mistake in the
 * command leaves no file behind. The job's runs gain ids and launches, but no cases. */
typedef struct {
    const Job *job;
    Store *store;
    Map failed; /* the names of the cases that failed on some side */
} Ledger;

bool ledger_add_launch(Ledger *ledger, const Team *team, const Properties *environment,
                       Error *error);
/* Saves results of the team's newest launch, all or none, and what they add to its environment. */
bool ledger_add_outcome(Ledger *ledger, const Team *team, const Outcome *outcome, Error *error);
bool ledger_complete(Ledger *ledger, Error *error);
void ledger_close(Ledger *ledger);

#endif
