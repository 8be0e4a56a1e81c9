/* Runs a variant once and judges what it left. A wrong output is a failure, never a speed-up. */
#ifndef RUNNER_WORKER_CHECK_CHECKING_H
#define RUNNER_WORKER_CHECK_CHECKING_H

#include "runner/worker/variant_run.h"

/* Call it for each variant in the trial's order. `keep_baseline` says that a later one will need
 * to be compared with this one's outputs. */
void checking_run(BenchCase *c, bool keep_baseline);

/* Once more, after the rounds: a counter that a kernel forgets to reset spoils only later calls. */
void checking_repeat(BenchCase *c);

/* Whether `later` will be compared with the outputs of `earlier`, should that pass. */
bool checking_compares(const BenchCase *earlier, const BenchCase *later);

#endif
