#include "compare/evidence.h"

#include "common/text.h"
#include "compare/rank_test.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* How far identical code moves between two processes. docs/method.md has the measurements. */
static const double PROCESS_NOISE = 0.05, SINGLE_VALUE_NOISE = 0.10, GPU_NOISE_SECONDS = 1e-6;

/* What one side shows by itself. */
typedef struct {
    Evidence kind;
    Numbers units;          /* sorted: the launches' medians if there are several, else samples */
    const Summary *summary; /* of the only launch, if that has no samples */
} Testimony;

static int by_launch_then_value(const void *a, const void *b)
{
    const Sample *x = a, *y = b;
    if (x->launch != y->launch)
        return x->launch < y->launch ? -1 : 1;
    return (x->value > y->value) - (x->value < y->value);
}

static double summary_value(const Summary *summary)
{
    return isnan(summary->median) ? summary->mean : summary->median;
}

/* Lists the usable samples by launch, and the median of each launch that has any. */
static void gather_samples(Arena *scratch, const Series *series, Numbers *values, Numbers *medians,
                           bool *launch_has_value)
{
    Sample *usable = arena_array(scratch, series->samples.count, sizeof *usable);
    size_t count = 0;
    LIST_EACH (sample, &series->samples)
        if (series_can_use(series, sample->value))
            usable[count++] = *sample;
    qsort(usable, count, sizeof *usable, by_launch_then_value);
    for (size_t first = 0, i = 0; i < count; i++) {
        LIST_PUSH(scratch, values, usable[i].value);
        if (i + 1 == count || usable[i + 1].launch != usable[i].launch) {
            LIST_PUSH(scratch, medians, quantile(values->items + first, i + 1 - first, 0.5));
            launch_has_value[usable[i].launch] = true;
            first = i + 1;
        }
    }
}

static bool has_spread(const Summary *summary)
{
    return summary->count >= 2 && isfinite(summary->deviation) && summary->deviation >= 0;
}

static Testimony hear_side(Arena *scratch, const Run *run, Measure *measure)
{
    measure->value = measure->low = measure->high = NAN;
    const Series *series = measure->series;
    if (!series || measure->source->status != STATUS_OK)
        return (Testimony){.kind = EVIDENCE_NONE};

    Testimony side = {0};
    Numbers values = {0}, medians = {0};
    bool *launch_has_value = arena_array(scratch, run->launches.count, sizeof(bool));
    gather_samples(scratch, series, &values, &medians, launch_has_value);
    measure->samples = values.count;
    LIST_EACH (summary, &series->summaries) {
        if (launch_has_value[summary->launch] || !series_can_use(series, summary_value(summary)))
            continue;
        launch_has_value[summary->launch] = true;
        LIST_PUSH(scratch, &medians, summary_value(summary));
        measure->samples += summary->count ? summary->count : 1;
        side.summary = summary;
    }
    measure->launches = medians.count;
    if (!medians.count)
        return (Testimony){.kind = EVIDENCE_NONE};

    sort_numbers(medians.items, medians.count);
    side.units = medians.count > 1 || side.summary ? medians : values;
    side.kind = medians.count > 1                          ? EVIDENCE_LAUNCHES
                : values.count > 1                         ? EVIDENCE_SAMPLES
                : side.summary && has_spread(side.summary) ? EVIDENCE_SUMMARY
                                                           : EVIDENCE_SINGLE;
    measure->value = quantile(side.units.items, side.units.count, 0.5);
    measure->low = quantile(side.units.items, side.units.count, 0.25);
    measure->high = quantile(side.units.items, side.units.count, 0.75);
    return side;
}

/* A sample that may have a partner on the other side. */
typedef struct {
    const char *launch;
    const Sample *sample;
} Turn;
typedef LIST(Turn) Turns;

static int by_launch_then_round(const Turn *x, const Turn *y)
{
    int order = x->launch == y->launch ? 0 : strcmp(x->launch, y->launch);
    return order ? order
                 : (x->sample->round > y->sample->round) - (x->sample->round < y->sample->round);
}

static int by_turn_then_position(const void *a, const void *b)
{
    const Turn *x = a, *y = b;
    int order = by_launch_then_round(x, y);
    return order ? order : (x->sample > y->sample) - (x->sample < y->sample);
}

static Turns list_turns(Arena *scratch, const Run *run, const Series *series)
{
    Turns turns = {0};
    LIST_EACH (sample, &series->samples)
        if (sample->round != NO_ROUND && isfinite(sample->value))
            LIST_PUSH(scratch, &turns, (Turn){run->launches.items[sample->launch].uid, sample});
    if (turns.count)
        qsort(turns.items, turns.count, sizeof(Turn), by_turn_then_position);
    return turns;
}

/* The log ratio of every shared round, and the index at which each launch's begin. */
typedef struct {
    Numbers logs;
    LIST(size_t) starts;
} Pairs;

static Pairs pair_rounds(Arena *scratch, const Turns *before, const Turns *after)
{
    Pairs pairs = {0};
    const char *launch = NULL;
    for (size_t i = 0, j = 0; i < before->count && j < after->count;) {
        const Turn *x = &before->items[i], *y = &after->items[j];
        int order = by_launch_then_round(x, y);
        i += order <= 0;
        j += order >= 0;
        if (order != 0 || x->sample->value <= 0 || y->sample->value <= 0)
            continue;
        if (x->launch != launch)
            LIST_PUSH(scratch, &pairs.starts, pairs.logs.count);
        launch = x->launch;
        LIST_PUSH(scratch, &pairs.logs, log(y->sample->value) - log(x->sample->value));
    }
    return pairs;
}

/* Pairing cancels a process's offset, but not a bias between the sides that differs from process
 * to process. Three launches are enough to see one, and then the wider interval stands. */
static Estimate paired_estimate(Arena *scratch, Pairs *pairs)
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
    if (centers.count < 3)
        return pooled;
    Estimate between = estimate_mean(centers.items, centers.count);
    between.center = pooled.center;
    return estimate_margin(between) > estimate_margin(pooled) ? between : pooled;
}

/* Pairs count when they are most of the evidence. */
static bool weigh_paired(Arena *scratch, const Row *row, const Run *before, const Run *after,
                         Effect *effect)
{
    Turns x = list_turns(scratch, before, row->before.series);
    Turns y = list_turns(scratch, after, row->after.series);
    Pairs pairs = pair_rounds(scratch, &x, &y);
    size_t count = pairs.logs.count;
    if (count < 2 || (2 * count <= row->before.samples && 2 * count <= row->after.samples))
        return false;
    *effect = (Effect){.log_ratio = paired_estimate(scratch, &pairs), .units = count};
    return true;
}

/* The log of the side's value, which is above zero, with its error. */
static Estimate log_estimate(Arena *scratch, const Testimony *side, double value)
{
    const Numbers *units = &side->units;
    if (side->kind == EVIDENCE_SINGLE)
        return (Estimate){log(value), 0, 1};
    if (side->kind == EVIDENCE_SUMMARY) {
        double n = side->summary->count;
        double inefficiency = isnan(side->summary->median) ? 1 : sqrt(M_PI / 2);
        return (Estimate){log(value), inefficiency * side->summary->deviation / (value * sqrt(n)),
                          n - 1};
    }
    if (side->kind == EVIDENCE_LAUNCHES && units->items[0] > 0) {
        double *logs = arena_array(scratch, units->count, sizeof *logs);
        for (size_t i = 0; i < units->count; i++)
            logs[i] = log(units->items[i]);
        return estimate_mean(logs, units->count);
    }
    Estimate median = estimate_median(units->items, units->count);
    return (Estimate){log(value), median.error / value, median.freedom};
}

static bool is_constant(const Testimony *side)
{
    if (side->kind == EVIDENCE_SUMMARY)
        return side->summary->deviation == 0;
    return side->units.items[0] == side->units.items[side->units.count - 1];
}

static double allowance(const Row *row, const Testimony *x, const Testimony *y, double noise)
{
    if (row->evidence == EVIDENCE_LAUNCHES ||
        (unit_is_tally(row->unit) && is_constant(x) && is_constant(y)))
        return 0;
    if (isnan(noise)) {
        noise = row->evidence == EVIDENCE_SINGLE ? SINGLE_VALUE_NOISE : PROCESS_NOISE;
        bool on_gpu = row->before.source->on_gpu || row->after.source->on_gpu;
        if (on_gpu && text_equal(row->unit, UNIT_SECONDS))
            noise += GPU_NOISE_SECONDS / fmin(row->before.value, row->after.value);
    }
    return log1p(noise);
}

static Effect weigh(Arena *scratch, Row *row, const Run *before, const Run *after, double noise)
{
    Effect effect = {.log_ratio.center = NAN};
    Testimony x = hear_side(scratch, before, &row->before);
    Testimony y = hear_side(scratch, after, &row->after);
    row->evidence = x.kind > y.kind ? x.kind : y.kind;
    row->p = NAN;
    if (row->evidence == EVIDENCE_NONE)
        return effect;

    bool has_ratio = row->before.value > 0 && row->after.value > 0 &&
                     text_equal(row->before.series->unit, row->after.series->unit) &&
                     isnormal(row->after.value / row->before.value);
    if (has_ratio && weigh_paired(scratch, row, before, after, &effect)) {
        row->evidence = EVIDENCE_PAIRED;
        return effect;
    }
    if (x.kind == y.kind && row->evidence <= EVIDENCE_SAMPLES)
        row->p = rank_test(scratch, &x.units, &y.units);
    if (!has_ratio)
        return effect;
    return (Effect){
        .log_ratio = estimate_difference(log_estimate(scratch, &x, row->before.value),
                                         log_estimate(scratch, &y, row->after.value)),
        .allowance = allowance(row, &x, &y, noise),
        .units = x.units.count < y.units.count ? x.units.count : y.units.count,
    };
}

Effect evidence_weigh(Row *row, const Run *before, const Run *after, double noise)
{
    Arena *scratch = arena_new();
    Effect effect = weigh(scratch, row, before, after, noise);
    arena_free(scratch);
    return effect;
}
