/* Measures a job's Google Benchmark or NVBench programs, unchanged, in alternating launches. */
#ifndef RUNNER_PROGRAMS_H
#define RUNNER_PROGRAMS_H

#include "runner/ledger.h"

bool programs_measure(const Job *job, Ledger *ledger, Error *error);

#endif
