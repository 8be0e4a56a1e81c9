/* From a row's samples to a ratio and its uncertainty. This is the one step that depends on the
 * kind of evidence; verdict.h treats all kinds alike. */
#ifndef COMPARE_STATS_EVIDENCE_H
#define COMPARE_STATS_EVIDENCE_H

#include "common/model/comparison.h"
#include "compare/rules.h"
#include "compare/stats/effect.h"

/* Completes both of the row's measures, whose cases and series are set, and sets its evidence and
 * p. */
Effect evidence_weigh(Row *row, const Run *before, const Run *after, const Rules *rules);

#endif
