/* Paired evidence: the rounds in which both sides were timed, one right after the other. */
#ifndef COMPARE_STATS_PAIRS_H
#define COMPARE_STATS_PAIRS_H

#include "common/model/comparison.h"
#include "compare/stats/effect.h"

/* False unless shared rounds are most of one side's samples. The row's measures are complete.
 * `tick` is the clock's step as a share of the values, or 0. */
bool pairs_weigh(Arena *scratch, const Row *row, const Run *before, const Run *after, double tick,
                 Effect *effect);

#endif
