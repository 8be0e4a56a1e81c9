/* Which trends matter most. */
#ifndef REPORTS_HISTORY_RANKING_H
#define REPORTS_HISTORY_RANKING_H

#include "common/model/history.h"

/* A copy with the worst first: failures, then what is or may be slower, then the rest. */
Trends trends_ranked(Arena *arena, const Trends *trends);

#endif
