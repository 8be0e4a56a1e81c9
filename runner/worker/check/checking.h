/* Calls a variant and judges what it left. A wrong output is a failure, never a speed-up. */
#ifndef RUNNER_WORKER_CHECK_CHECKING_H
#define RUNNER_WORKER_CHECK_CHECKING_H

#include "runner/worker/variant_run.h"

/* The first call and its judgement. Make them for each variant in the trial's order. */
void checking_first(BenchCase *c);

/* One call on the present inputs, with every byte of the other buffers set to `filler`. */
void checking_call(BenchCase *c, int filler);
/* Looks at the guard bytes, the inputs, the outputs unless they are known to be right, and makes
 * the benchmark's own check. */
void checking_judge(BenchCase *c, bool are_outputs_right);

/* Whether the outputs are now, bit for bit, those of the first call. */
bool checking_outputs_recur(BenchCase *c);
/* Whether some element of an output is now BENCH_POISON, and so may have been left unwritten. */
bool checking_finds_poison(BenchCase *c);

/* Whether `later` will be compared with the outputs of `earlier`, should that pass. */
bool checking_compares(const BenchCase *earlier, const BenchCase *later);
/* The next variant to pass sets the standard anew. */
void checking_forget_baselines(const BenchCase *c);

#endif
