#include "reports/history/ranking.h"

#include <math.h>
#include <stdlib.h>

static int rank_of(const Trend *trend)
{
    enum { MAY_BE_WORSE = 2 };
    static const int ranks[VERDICT_COUNT] = {
        [VERDICT_FAILED] = 0,   [VERDICT_REGRESSED] = 1,    [VERDICT_CHANGED] = 3,
        [VERDICT_IMPROVED] = 4, [VERDICT_INCONCLUSIVE] = 5, [VERDICT_SKIPPED] = 6,
        [VERDICT_SAME] = 7,     [VERDICT_REMOVED] = 8,
    };
    const Shift *news = trend->news;
    return news && news->kind == SHIFT_UNCONFIRMED && news->verdict == VERDICT_REGRESSED
               ? MAY_BE_WORSE
               : ranks[trend->verdict];
}

static double size_of(const Trend *trend)
{
    return trend->news ? fabs(shift_harm(trend, trend->news)) : 0;
}

static int worst_first(const void *a, const void *b)
{
    const Trend *x = *(Trend *const *)a, *y = *(Trend *const *)b;
    if (rank_of(x) != rank_of(y))
        return rank_of(x) - rank_of(y);
    if (size_of(x) != size_of(y))
        return size_of(x) > size_of(y) ? -1 : 1;
    return trend_order_by_name(x, y);
}

Trends trends_ranked(Arena *arena, const Trends *trends)
{
    Trends ranked = {0};
    LIST_APPEND(arena, &ranked, trends);
    if (ranked.count)
        qsort(ranked.items, ranked.count, sizeof(Trend *), worst_first);
    return ranked;
}
