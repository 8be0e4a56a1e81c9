/* Keeps a job's runs in the database while they are measured. A run is incomplete until the very
 * end, so one that is killed at any moment is marked rightly, with every case that was saved. */
#ifndef RUNNER_LEDGER_H
#define RUNNER_LEDGER_H

#include "db/store.h"
#include "runner/protocol.h"

typedef struct {
    Store *store;     /* NULL keeps nothing */
    const Runs *runs; /* one for each side; they hold launches, but no cases */
} Ledger;

/* Adds a launch to every run. The first also adds the runs to the database. */
bool ledger_add_launch(Ledger *ledger, const Properties *environment, Error *error);
/* Saves results of the newest launch, all or none, and what they add to its environment. */
bool ledger_add_outcome(Ledger *ledger, const Outcome *outcome, Error *error);
bool ledger_complete(Ledger *ledger, Error *error);

#endif
