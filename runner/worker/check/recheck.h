/* The checks after timing: that each variant is still right, is right without poison and on inputs
 * that it has never seen, and did all of its work in the timed calls. */
#ifndef RUNNER_WORKER_CHECK_RECHECK_H
#define RUNNER_WORKER_CHECK_RECHECK_H

#include "runner/worker/variant_run.h"

/* `commons` are the trial's common cases, the first build's first. */
void recheck_all(const VariantRuns *commons, const VariantRuns *variants);

#endif
