/* Reads --threshold: from the command line, or as a run has kept it. */
#ifndef COMPARE_MATCH_THRESHOLDS_H
#define COMPARE_MATCH_THRESHOLDS_H

#include "common/cli/options.h"
#include "common/model/results.h"
#include "compare/rules.h"

/* `field` is a Thresholds. */
bool thresholds_read(Arena *arena, const char *text, void *field, Error *error);

/* Takes those that the run was made with, unless there are some already. */
bool thresholds_adopt(Arena *arena, Thresholds *thresholds, const Run *run, Error *error);

#endif
