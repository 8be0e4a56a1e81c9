#include "compare/history/partition.h"

#include <math.h>

/* Fewer values that lie in a line are steps that followed each other. */
enum { SHORTEST_RAMP = 6 };

/* Each array has the sum of the values before an index. */
struct Sums {
    size_t count;
    double *values, *squares, *moments;
};

double segment_length(const Segment *segment)
{
    return (double)(segment->end - segment->first);
}

static double middle_of(const Segment *segment)
{
    return (double)(segment->first + segment->end - 1) / 2;
}

/* The sum of the indices' squared distances from their middle. */
static double spread_of(const Segment *segment)
{
    double length = segment_length(segment);
    return length * (length * length - 1) * (1.0 / 12);
}

double segment_at(const Segment *segment, size_t index)
{
    return segment->mean + segment->slope * ((double)index - middle_of(segment));
}

double segment_leverage(const Segment *segment, size_t index)
{
    double offset = (double)index - middle_of(segment);
    return 1 / segment_length(segment) +
           (segment->is_ramp ? offset * offset / spread_of(segment) : 0);
}

Sums *sums_new(Arena *arena, const double *values, size_t count)
{
    Sums *sums = ARENA_NEW(arena, Sums);
    *sums = (Sums){count, arena_array(arena, count + 1, sizeof(double)),
                   arena_array(arena, count + 1, sizeof(double)),
                   arena_array(arena, count + 1, sizeof(double))};
    for (size_t i = 0; i < count; i++) {
        sums->values[i + 1] = sums->values[i] + values[i];
        sums->squares[i + 1] = sums->squares[i] + values[i] * values[i];
        sums->moments[i + 1] = sums->moments[i] + values[i] * (double)i;
    }
    return sums;
}

static double over(const double *running, const Segment *segment)
{
    return running[segment->end] - running[segment->first];
}

static double tilt_of(const Sums *sums, const Segment *segment)
{
    return over(sums->moments, segment) - middle_of(segment) * over(sums->values, segment);
}

void sums_fit(const Sums *sums, Segment *segment)
{
    segment->mean = over(sums->values, segment) / segment_length(segment);
    segment->slope = segment->is_ramp ? tilt_of(sums, segment) / spread_of(segment) : 0;
}

/* Also decides whether a slope is worth its price. */
static inline double cost_of(const Sums *sums, Segment *segment, double price)
{
    double length = segment_length(segment), total = over(sums->values, segment);
    double cost = over(sums->squares, segment) - total * total / length + price;
    double tilt = tilt_of(sums, segment), spread = spread_of(segment);
    segment->is_ramp = length >= SHORTEST_RAMP && tilt * tilt > price * spread;
    return segment->is_ramp ? cost - tilt * tilt / spread + price : cost;
}

/* The cheapest way to cover the pieces before some piece. */
typedef struct {
    double cost;
    Segment last;
    size_t previous; /* the piece at which `last` begins */
} Cover;

static Segments trace_back(Arena *arena, const Sums *sums, const Cover *covers, size_t end)
{
    Segments segments = {0};
    if (covers[end].previous)
        segments = trace_back(arena, sums, covers, covers[end].previous);
    LIST_PUSH(arena, &segments, covers[end].last);
    sums_fit(sums, &segments.items[segments.count - 1]);
    return segments;
}

/* Optimal partitioning (Jackson and others): the best cover ends in some segment, after the best
 * cover of what comes before that. */
Segments partition_best(Arena *arena, const Sums *sums, const Segments *pieces, double price)
{
    Cover *covers = arena_array(arena, pieces->count + 1, sizeof *covers);
    for (size_t end = 1; end <= pieces->count; end++) {
        Cover best = {.cost = INFINITY};
        for (size_t start = 0; start < end; start++) {
            Segment last = {.first = pieces->items[start].first, .end = pieces->items[end - 1].end};
            if (last.end == 1 || last.first == sums->count - 1)
                continue;
            double cost = covers[start].cost + cost_of(sums, &last, price);
            if (cost < best.cost)
                best = (Cover){cost, last, start};
        }
        covers[end] = best;
    }
    return trace_back(arena, sums, covers, pieces->count);
}
