/* What the rules say of a case or a metric. */
#ifndef COMPARE_MATCH_CHOICES_H
#define COMPARE_MATCH_CHOICES_H

#include "common/base/error.h"
#include "common/model/results.h"
#include "compare/rules.h"

/* The better direction of a metric whose unit implies `implied`. */
Better choose_better(const Rules *rules, const char *metric, Better implied);

/* Gives the threshold of each named case, or NULL. A pattern that matches none adds a warning. */
const double *choose_thresholds(Arena *arena, const Rules *rules, const Words *names,
                                Words *warnings, Error *error);

/* Fails if the rules name a metric that is not among those that were measured. */
bool check_metric_names(Arena *arena, const Rules *rules, const Words *measured, Error *error);

#endif
