/* What the rows of a large table can tell each other about their noise. Five processes say little
 * of their own scatter, too little for one slower row to stand out among a thousand; but where all
 * the rows scatter alike, the scatter is known well. This is Smyth's moderated t, from limma. */
#ifndef COMPARE_STATS_POOLING_H
#define COMPARE_STATS_POOLING_H

#include "compare/stats/statistics.h"

/* The typical squared error, and how many degrees of freedom that knowledge is worth. */
typedef struct {
    double variance, freedom;
} Pool;

/* It is worth nothing if the estimates are few, and little if their errors differ much. */
Pool pool_errors(const Estimate *estimates, size_t count);

/* The estimate with its error drawn towards the pool's. */
Estimate pool_moderate(Pool pool, Estimate estimate);

#endif
