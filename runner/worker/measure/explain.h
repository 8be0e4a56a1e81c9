/* For --explain: makes one untimed call of a variant, and lists its kernels by their symbols. */
#ifndef RUNNER_WORKER_MEASURE_EXPLAIN_H
#define RUNNER_WORKER_MEASURE_EXPLAIN_H

#include "runner/worker/variant_run.h"

void explain_variant(BenchCase *c);

#endif
