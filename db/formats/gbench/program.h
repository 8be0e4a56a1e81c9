/* A Google Benchmark program as an operand: it is run once, and what it reports is the side. */
#ifndef DB_FORMATS_GBENCH_PROGRAM_H
#define DB_FORMATS_GBENCH_PROGRAM_H

#include "common/base/error.h"
#include "common/model/results.h"

/* Adds the program's run to `runs`. What the program prints goes to standard error. */
bool program_run(Arena *arena, const char *path, const Words *options, Runs *runs, Error *error);

#endif
