/* The Mann-Whitney U test. Verdicts do not rest on it: it is reported for those who expect it. */
#ifndef COMPARE_STATS_RANK_TEST_H
#define COMPARE_STATS_RANK_TEST_H

#include "common/model/numbers.h"

/* The two-sided p of two sorted, non-empty lists: twice the smaller tail. It is exact, ties
 * included, for up to 100 values in all; beyond that it is the normal approximation, corrected for
 * ties and continuity. */
double rank_test(Arena *scratch, const Numbers *a, const Numbers *b);

#endif
