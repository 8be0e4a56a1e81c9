#include "compare/stats/pairs.h"

#include "common/model/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A sample that may have a partner on the other side. */
typedef struct {
    const char *process;
    const Sample *sample;
} Turn;
typedef LIST(Turn) Turns;

static int by_process_then_round(const Turn *x, const Turn *y)
{
    int order = x->process == y->process ? 0 : strcmp(x->process, y->process);
    return order ? order
                 : (x->sample->round > y->sample->round) - (x->sample->round < y->sample->round);
}

static int by_turn_then_position(const void *a, const void *b)
{
    const Turn *x = a, *y = b;
    int order = by_process_then_round(x, y);
    return order ? order : (x->sample > y->sample) - (x->sample < y->sample);
}

static Turns list_turns(Arena *scratch, const Run *run, const Series *series)
{
    Turns turns = {0};
    LIST_EACH (sample, &series->samples)
        if (sample->round != NO_ROUND && isfinite(sample->value))
            LIST_PUSH(scratch, &turns, (Turn){run->processes.items[sample->process].uid, sample});
    if (turns.count)
        qsort(turns.items, turns.count, sizeof(Turn), by_turn_then_position);
    return turns;
}

/* The log ratio of every shared round, and the index at which each process's begin. */
typedef struct {
    Numbers logs;
    LIST(size_t) starts;
} Pairs;

static Pairs pair_rounds(Arena *scratch, const Turns *before, const Turns *after)
{
    Pairs pairs = {0};
    const char *process = NULL;
    for (size_t i = 0, j = 0; i < before->count && j < after->count;) {
        const Turn *x = &before->items[i], *y = &after->items[j];
        int order = by_process_then_round(x, y);
        i += order <= 0;
        j += order >= 0;
        if (order != 0 || x->sample->value <= 0 || y->sample->value <= 0)
            continue;
        if (x->process != process)
            LIST_PUSH(scratch, &pairs.starts, pairs.logs.count);
        process = x->process;
        LIST_PUSH(scratch, &pairs.logs, log(y->sample->value) - log(x->sample->value));
    }
    return pairs;
}

/* Pairing cancels a process's offset, but not a bias between the sides that differs from process
 * to process. Three processes are enough to see one, and then the wider interval stands. */
static Effect paired_effect(Arena *scratch, Pairs *pairs)
{
    Numbers centers = {0};
    for (size_t i = 0; i < pairs->starts.count; i++) {
        size_t start = pairs->starts.items[i];
        size_t end = i + 1 < pairs->starts.count ? pairs->starts.items[i + 1] : pairs->logs.count;
        double *logs = pairs->logs.items + start;
        sort_numbers(logs, end - start);
        if (end - start >= 2)
            LIST_PUSH(scratch, &centers, estimate_trimmed_mean(logs, end - start).center);
    }
    sort_numbers(pairs->logs.items, pairs->logs.count);
    Estimate pooled = estimate_trimmed_mean(pairs->logs.items, pairs->logs.count);
    Effect by_round = {.log_ratio = pooled, .more = MORE_ROUNDS, .units = pairs->logs.count};
    if (centers.count < 3)
        return by_round;
    sort_numbers(centers.items, centers.count); /* the processes came in the order of random ids */
    Estimate between = estimate_mean(centers.items, centers.count);
    between.center = pooled.center;
    if (estimate_margin(between) <= estimate_margin(pooled))
        return by_round;
    return (Effect){.log_ratio = between, .more = MORE_PROCESSES, .units = centers.count};
}

/* Up to half a tick, when every round gives one ratio. Noise that spreads the rounds over several
 * ticks averages the rounding away, and fast: hence the square. */
static double paired_rounding(const Numbers *sorted_logs, double tick)
{
    double middle = quantile(sorted_logs->items, sorted_logs->count, 0.5);
    size_t piled = 0;
    LIST_EACH (value, sorted_logs)
        piled += fabs(*value - middle) < 0.75 * tick; /* the middle may lie between two ticks */
    return tick / 2 * pow((double)piled / (double)sorted_logs->count, 2);
}

bool pairs_weigh(Arena *scratch, const Row *row, const Run *before, const Run *after, double tick,
                 Effect *effect)
{
    Turns x = list_turns(scratch, before, row->before.series);
    Turns y = list_turns(scratch, after, row->after.series);
    Pairs pairs = pair_rounds(scratch, &x, &y);
    size_t count = pairs.logs.count;
    if (count < 2 || (2 * count <= row->before.samples && 2 * count <= row->after.samples))
        return false;
    *effect = paired_effect(scratch, &pairs);
    effect->rounding = paired_rounding(&pairs.logs, tick);
    return true;
}
