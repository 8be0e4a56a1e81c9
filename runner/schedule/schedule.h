/* Measures a job: takes its workers through their processes, in turns. */
#ifndef RUNNER_SCHEDULE_SCHEDULE_H
#define RUNNER_SCHEDULE_SCHEDULE_H

#include "runner/schedule/run_writer.h"

/* The names of the shard's cases, each once. It needs no device. */
bool schedule_list(Arena *arena, Job *job, Words *names, Error *error);

bool schedule_measure(Job *job, RunWriter *writer, Error *error);

#endif
