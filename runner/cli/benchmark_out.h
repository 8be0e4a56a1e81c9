/* --benchmark_out, for scripts that were written for a Google Benchmark program. */
#ifndef RUNNER_CLI_BENCHMARK_OUT_H
#define RUNNER_CLI_BENCHMARK_OUT_H

#include "common/base/error.h"
#include "common/model/results.h"

/* Whether the file could be written. It leaves no trace. */
bool benchmark_out_check(Arena *arena, const char *path, Error *error);

/* Gives the run's cases labels, made of their attributes. */
bool benchmark_out_write(Arena *arena, const char *path, Run *run, Error *error);

#endif
