#include "common/model/history.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *shift_kind_name(ShiftKind kind)
{
    static const char *const names[SHIFT_KIND_COUNT] = {
        [SHIFT_CHANGE] = "change", [SHIFT_DRIFT] = "drift", [SHIFT_UNCONFIRMED] = "unconfirmed"};
    return names[kind];
}

const Point *trend_point(const History *history, const Trend *trend, size_t reading)
{
    size_t turn = trend->readings.items[reading].turn;
    return &history->points.items[trend->machine->points.items[turn]];
}

double trend_newest_value(const Trend *trend)
{
    return trend->readings.count ? trend->readings.items[trend->readings.count - 1].value : NAN;
}

static size_t age_of(const Trend *trend, uint32_t turn)
{
    return trend->machine->points.count - 1 - turn;
}

const Failure *trend_failure(const Trend *trend, size_t age)
{
    LIST_EACH (failure, &trend->failures)
        if (age_of(trend, failure->turn) == age)
            return failure;
    return NULL;
}

bool trend_was_read(const Trend *trend, size_t age)
{
    LIST_EACH (reading, &trend->readings)
        if (age_of(trend, reading->turn) == age)
            return true;
    return false;
}

double shift_harm(const Trend *trend, const Shift *shift)
{
    double rise =
        isnan(shift->ratio) ? copysign(INFINITY, shift->after - shift->before) : log(shift->ratio);
    return trend->better == BETTER_HIGHER ? -rise : rise;
}

int trend_order_by_name(const Trend *x, const Trend *y)
{
    int order = strverscmp(x->name, y->name);
    order = order ? order : strcmp(x->metric, y->metric);
    return order ? order : strcmp(x->machine->name, y->machine->name);
}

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
