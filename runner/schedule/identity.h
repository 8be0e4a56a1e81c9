/* What the shards of a job, and a resumption of it, must agree on. */
#ifndef RUNNER_SCHEDULE_IDENTITY_H
#define RUNNER_SCHEDULE_IDENTITY_H

#include "db/store/fingerprint.h"
#include "runner/schedule/job.h"

/* Of its cases, sides and ways of measuring. It leaves out what may differ from node to node, and
 * what only decides when to stop. A release must give what earlier ones gave for the same job. */
Figure identity_of_sweep(Arena *arena, const Job *job, Fingerprint cases);

/* Of every source, header and library of the user's that its builds were made of. */
Figure identity_of_code(const Job *job);

#endif
