/* What would settle an inconclusive row. */
#ifndef COMPARE_VERDICT_ADVICE_H
#define COMPARE_VERDICT_ADVICE_H

#include "common/model/comparison.h"
#include "compare/stats/effect.h"

/* The note for a row that has a ratio. `needed_z` is how many standard errors beyond the threshold
 * a change must lie to count among this comparison's rows. */
Note advice_for(const Row *row, const Effect *effect, double needed_z);

#endif
