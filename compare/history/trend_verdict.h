/* How a trend stands now: one verdict, from its shifts and from what its newest run found. */
#ifndef COMPARE_HISTORY_TREND_VERDICT_H
#define COMPARE_HISTORY_TREND_VERDICT_H

#include "common/model/history.h"

/* Gives the trend its verdict, news and notes. Its shifts must have been found. */
void trend_judge(Arena *arena, const History *history, Trend *trend);

#endif
