/* For --explain: makes one untimed call of a variant, and records its kernels as attributes. */
#ifndef RUNNER_WORKER_SURVEY_H
#define RUNNER_WORKER_SURVEY_H

#include "runner/worker/contender.h"

void survey_run(BenchCase *c);

#endif
