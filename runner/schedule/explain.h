/* --explain: an untimed pass that lists each variant's kernels. It has workers of its own, since
 * the probe that sees the kernels would also slow the timed ones. */
#ifndef RUNNER_SCHEDULE_EXPLAIN_H
#define RUNNER_SCHEDULE_EXPLAIN_H

#include "runner/schedule/worker_state.h"

typedef struct {
    Arena *arena;
    Map results; /* by side and case */
} Surveys;

/* Surveys the trials that the roster has yet to measure. A variant that fails here is still timed.
 */
bool surveys_take(Surveys *surveys, const Job *job, const Roster *roster, Error *error);

/* Gives a timed entry of this team the attributes that its survey found, or a note. */
void surveys_attach(const Surveys *surveys, Arena *arena, const Team *team, Entry *entry);

#endif
