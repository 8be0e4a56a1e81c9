/* One run, written for other tools. Each format says in `warnings` what it could not hold. */
#ifndef DB_FORMATS_EXPORT_H
#define DB_FORMATS_EXPORT_H

#include "common/base/error.h"
#include "common/model/results.h"

#include <stdio.h>

typedef bool Exporter(FILE *out, Arena *arena, const Run *run, Words *warnings, Error *error);

/* Google Benchmark's JSON, in which each sample is a repetition. */
Exporter export_gbench;
/* A row for each sample. It holds the whole run, and formats_read gives it back. */
Exporter export_csv;

#endif
