/* A Google Benchmark program as an operand: it is run once, and what it reports is the side. */
#ifndef DB_FORMATS_GBENCH_PROGRAM_H
#define DB_FORMATS_GBENCH_PROGRAM_H

#include "common/base/error.h"
#include "common/model/results.h"

/* Whether `path` is a program or script. A result file with execute permission is not. */
bool program_is_at(const char *path);

/* Adds the program's run to `runs`. What the program prints goes to standard error. */
bool program_run(Arena *arena, const char *path, const Words *options, Runs *runs, Error *error);

#endif
