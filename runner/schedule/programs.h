/* Measures a job's Google Benchmark or NVBench programs, unchanged, in alternating processes. */
#ifndef RUNNER_SCHEDULE_PROGRAMS_H
#define RUNNER_SCHEDULE_PROGRAMS_H

#include "runner/schedule/run_writer.h"

bool programs_measure(const Job *job, RunWriter *writer, Error *error);

#endif
