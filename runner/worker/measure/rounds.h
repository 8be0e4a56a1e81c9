/* Times a trial's variants in interleaved rounds: each once a round in a random order, on the
 * round's stream, with one timer and one batch size. Whatever drifts then hits them all alike. */
#ifndef RUNNER_WORKER_MEASURE_ROUNDS_H
#define RUNNER_WORKER_MEASURE_ROUNDS_H

#include "runner/worker/variant_run.h"

/* Adds the series to the result of each variant that is still ok at the end. */
void rounds_run(const VariantRuns *variants, uint64_t shuffle_seed);

#endif
