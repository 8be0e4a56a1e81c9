/* From a row's samples to a ratio and its uncertainty. This is the one step that depends on the
 * kind of evidence; verdict.h treats all kinds alike. */
#ifndef COMPARE_STATS_EVIDENCE_H
#define COMPARE_STATS_EVIDENCE_H

#include "common/model/comparison.h"
#include "compare/rules.h"
#include "compare/stats/statistics.h"

/* What the user could take more of, to shrink the error. */
typedef enum { MORE_NOTHING, MORE_ROUNDS, MORE_PROCESSES, MORE_SAMPLES } More;

typedef struct {
    Estimate log_ratio; /* its center is NAN where there is no ratio */
    /* Both of these widen the interval at each end, and more data shrinks neither. */
    double allowance; /* for noise that the data cannot show */
    double rounding;  /* for what a coarse clock hides */
    More more;
    size_t units; /* how many of those there are, on the side with fewer */
    bool apart;   /* every value of one side lies above every value of the other */
} Effect;

/* Completes both of the row's measures, whose cases and series are set, and sets its evidence and
 * p. */
Effect evidence_weigh(Row *row, const Run *before, const Run *after, const Rules *rules);

#endif
