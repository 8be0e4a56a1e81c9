/* Measures a job's Google Benchmark or NVBench programs, unchanged, in alternating launches. */
#ifndef RUNNER_SCHEDULE_PROGRAMS_H
#define RUNNER_SCHEDULE_PROGRAMS_H

#include "runner/schedule/run_writer.h"

bool programs_measure(const Job *job, Ledger *ledger, Error *error);

#endif
