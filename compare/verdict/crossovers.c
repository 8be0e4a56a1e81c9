#include "compare/verdict/crossovers.h"

#include <math.h>

/* How much of the way to a lone point its neighbour must have come, for the two to be a trend. */
static const double LEAST_APPROACH = 0.1;

/* A row that has a ratio. The others say nothing of where the sides cross. */
typedef struct {
    size_t row;
    int direction;
    double log_ratio;
} Point;
typedef LIST(Point) Points;

/* `count` points, from `first` to `last`, that surely moved one way. Those that did not move end no
 * streak. */
typedef struct {
    size_t first, last, count;
    int direction;
} Streak;
typedef LIST(Streak) Streaks;

static Streaks find_streaks(Arena *arena, const Points *points)
{
    Streaks streaks = {0};
    for (size_t i = 0; i < points->count; i++) {
        int direction = points->items[i].direction;
        Streak *last = streaks.count ? &streaks.items[streaks.count - 1] : NULL;
        if (last && last->direction == direction)
            *last = (Streak){last->first, i, last->count + 1, direction};
        else if (direction)
            LIST_PUSH(arena, &streaks, (Streak){i, i, 1, direction});
    }
    return streaks;
}

/* One point on the far side is a crossover only at an end of the sweep, and only if the ratios were
 * already heading there: its neighbour has come further towards it than any point of `other`. */
static bool ends_a_trend(const Points *points, Streak lone, Streak other)
{
    if (points->count == 2)
        return true;
    if (lone.first > 0 && lone.first + 1 < points->count)
        return false;
    size_t neighbour = lone.first ? lone.first - 1 : 1;
    double target = points->items[lone.first].log_ratio, farthest = 0;
    double gap = fabs(target - points->items[neighbour].log_ratio);
    for (size_t i = other.first; i <= other.last; i++) {
        double distance = fabs(target - points->items[i].log_ratio);
        if (points->items[i].direction && distance < gap)
            return false;
        farthest = fmax(farthest, distance);
    }
    return gap <= (1 - LEAST_APPROACH) * farthest;
}

/* A lone point is noise when it interrupts the other direction, or hangs off it with no trend. */
static bool is_noise(const Points *points, const Streaks *streaks, size_t index)
{
    Streak streak = streaks->items[index];
    if (streak.count > 1)
        return false;
    if (index > 0 && index + 1 < streaks->count)
        return true;
    return !ends_a_trend(points, streak, streaks->items[index ? index - 1 : 1]);
}

Crossovers crossovers_find(Arena *arena, const Rows *rows)
{
    Points points = {0};
    for (size_t i = 0; i < rows->count; i++)
        if (!isnan(rows->items[i]->ratio))
            LIST_PUSH(arena, &points,
                      (Point){i, row_direction(rows->items[i]), log(rows->items[i]->ratio)});
    Streaks streaks = find_streaks(arena, &points);
    Crossovers crossovers = {0};
    const Streak *previous = NULL;
    for (size_t i = 0; streaks.count > 1 && i < streaks.count; i++) {
        const Streak *streak = &streaks.items[i];
        if (is_noise(&points, &streaks, i))
            continue;
        if (previous && previous->direction != streak->direction)
            LIST_PUSH(
                arena, &crossovers,
                (Crossover){points.items[previous->last].row, points.items[streak->first].row});
        previous = streak;
    }
    return crossovers;
}
