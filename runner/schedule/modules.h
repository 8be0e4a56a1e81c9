/* Measures a job's modules: every trial, in every launch, through as many workers as it takes. */
#ifndef RUNNER_SCHEDULE_MODULES_H
#define RUNNER_SCHEDULE_MODULES_H

#include "runner/schedule/run_writer.h"

/* The names of the shard's cases, each once. It needs no device. */
bool trials_list(Arena *arena, const Job *job, Words *names, Error *error);

bool trials_measure(const Job *job, Ledger *ledger, Error *error);

#endif
