/* The stopping rule: how many rounds a trial needs. It looks at the noise alone, never at which
 * side is ahead, because stopping when the verdict looks good would manufacture verdicts. */
#ifndef RUNNER_WORKER_MEASURE_STOPPING_H
#define RUNNER_WORKER_MEASURE_STOPPING_H

#include "common/model/numbers.h"

#include <stdbool.h>

enum {
    FEWEST_SLOW_ROUNDS = 3, /* for calls so slow that the time was up long ago */
    FEWEST_ROUNDS = 8,      /* otherwise, even when it is up */
    EARLY_LOOK = 16,        /* for pairs on a GPU whose batches have several calls */
    FIRST_LOOK = 30,
    MOST_ROUNDS = 2000,
};

/* The round at which to look again, or the rounds done so far if they are enough. `times` holds
 * each variant's values, one a round. */
size_t stopping_next_look(const Numbers *times, size_t variants, double threshold);

/* Whether to stop for lack of time, however noisy the rounds were. */
bool stopping_is_late(size_t rounds, double seconds, double max_seconds);

#endif
