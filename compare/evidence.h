/* From a row's samples to a ratio and its uncertainty. This is the one step that depends on the
 * kind of evidence; verdict.h treats all kinds alike. */
#ifndef COMPARE_EVIDENCE_H
#define COMPARE_EVIDENCE_H

#include "common/comparison.h"
#include "compare/statistics.h"

typedef struct {
    Estimate log_ratio; /* its center is NAN where there is no ratio */
    double allowance;   /* for noise that the data cannot show; widens the interval at each end */
    size_t units;       /* the rounds or launches behind the error: more of them shrink it */
} Effect;

/* Completes both of the row's measures, whose cases and series are set, and sets its evidence and
 * p. `noise` replaces the allowance for process-to-process noise, unless it is NAN. */
Effect evidence_weigh(Row *row, const Run *before, const Run *after, double noise);

#endif
