/* How a trend stands now: one verdict, from its shifts and from what its newest run found. */
#ifndef COMPARE_HISTORY_STANDING_H
#define COMPARE_HISTORY_STANDING_H

#include "common/history.h"

/* Gives the trend its verdict, news and notes. Its shifts must have been found. */
void standing_judge(Arena *arena, const History *history, Trend *trend);

#endif
