/* A convolution's methods in order of merit. Nothing here needs cuDNN. */
#ifndef CUDNN_SUITE_RANKING_H
#define CUDNN_SUITE_RANKING_H

#include "convolution.h"

/* An algorithm may come with two math types. */
enum { MOST_METHODS = 2 * MOST_ALGORITHMS };

typedef struct {
    Method method;
    float milliseconds; /* of one call, where the ranking is by time */
} Candidate;

/* Those that cuDNN found usable, best first. */
typedef struct {
    int count;
    Candidate items[MOST_METHODS];
} Ranking;

/* Puts the winner of a timed ranking first. Methods often run the very same kernels, and noise must
 * not choose among those, or each process would record another. So of the methods that are about as
 * fast as the fastest, the one that comes first in `suggestions` wins. */
void ranking_settle(Ranking *timed, const Ranking *suggestions);

#endif
