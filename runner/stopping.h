/* The stopping rule: how many rounds a trial needs. It looks at the noise alone, never at which
 * side is ahead, because stopping when the verdict looks good would manufacture verdicts. */
#ifndef RUNNER_STOPPING_H
#define RUNNER_STOPPING_H

#include "common/numbers.h"

enum {
    FEWEST_ROUNDS = 8, /* even when the time is up */
    FIRST_LOOK = 30,
    MOST_ROUNDS = 2000,
};

/* The round at which to look again, or the rounds done so far if they are enough. `times` holds
 * each contender's values, one a round. */
size_t stopping_next_look(const Numbers *times, size_t contenders, double threshold);

#endif
