/* Measures a job's modules: every trial, in every process, through as many workers as it takes. */
#ifndef RUNNER_SCHEDULE_MODULES_H
#define RUNNER_SCHEDULE_MODULES_H

#include "runner/schedule/run_writer.h"

/* The names of the shard's cases, each once. It needs no device. */
bool modules_list(Arena *arena, const Job *job, Words *names, Error *error);

bool modules_measure(const Job *job, RunWriter *writer, Error *error);

#endif
