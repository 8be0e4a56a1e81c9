#include "compare/verdict/advice.h"

#include "common/model/traces.h"

#include <math.h>

/* Advice that works only every other time is not worth following. */
static const double WANTED_CHANCE = 0.8;
static const double INTERVAL_Z = 1.96;
/* From here on, a trace's pageable copies weigh about as much as the rest of its allowance. */
static const double TELLING_SHARE = 0.1;
/* Nobody would measure this many times as much again. */
enum { MOST_GROWTH = 40 };

static const char NEAR_THRESHOLD[] =
    "the change is about as large as the threshold: another --threshold would settle it";

/* The first terms of Student's quantile. Advice is rough, and there may be many rows to advise. */
static double widen(double z, double freedom)
{
    return z * (1 + (z * z + 1) / (4 * freedom));
}

/* The chance of a clear verdict once the data has grown by this factor. The error will shrink, but
 * the estimate will also move, as the new data outweighs the old. */
static double chance_to_settle(const Row *row, const Effect *effect, double growth, double needed_z)
{
    const Estimate *now = &effect->log_ratio;
    double error = now->error / sqrt(growth), freedom = (now->freedom + 1) * growth - 1;
    double band = log1p(row->threshold), fixed = effect->allowance + effect->rounding;
    double within = fmax(0, band - fixed - error * widen(INTERVAL_Z, freedom));
    double beyond = band + fixed + error * widen(needed_z, freedom);
    double size = fabs(now->center), drift = now->error * sqrt(1 - 1 / growth);
    return normal_tail((beyond - size) / drift) + normal_tail((beyond + size) / drift) +
           normal_tail((size - within) / drift) - normal_tail((size + within) / drift);
}

/* 0 if no reasonable number would. The answers are few and round, so that rows share a footnote. */
static size_t units_to_settle(const Row *row, const Effect *effect, double needed_z)
{
    static const size_t steps[] = {2, 5, 12, 30, 100, 300, 1000, 3000, 10000};
    if (effect->more == MORE_NOTHING || effect->log_ratio.error == 0)
        return 0;
    double band = log1p(row->threshold), fixed = effect->allowance + effect->rounding;
    if (fixed >= band && fabs(effect->log_ratio.center) + effect->log_ratio.error < band + fixed)
        return 0; /* it can never be the same, and is unlikely to be a change */
    for (size_t i = 0; i < COUNT_OF(steps) && steps[i] <= MOST_GROWTH * effect->units; i++) {
        double growth = 1 + (double)steps[i] / (double)effect->units;
        if (chance_to_settle(row, effect, growth, needed_z) >= WANTED_CHANCE)
            return steps[i];
    }
    return 0;
}

static const char *name_units(const Row *row, More more)
{
    if (more == MORE_PROCESSES)
        return row->evidence == EVIDENCE_PAIRED ? "processes"
                                                : "processes a side, or a paired run,";
    return more == MORE_ROUNDS ? "rounds" : "samples a side";
}

static const char *ask_for_processes(Arena *arena, const Row *row)
{
    const char *lone = row->evidence == EVIDENCE_SINGLE ? "value" : "process";
    if (row->before.processes == row->after.processes)
        return arena_format(arena,
                            "one %s cannot show how far processes differ: run the two sides "
                            "paired, or give several processes a side",
                            lone);
    return arena_format(arena,
                        "%s has one %s, which cannot show how far processes differ: give it "
                        "several processes too, or run the two sides paired",
                        row->before.processes == 1 ? "before" : "after", lone);
}

/* Two traces cannot be paired, and their batches are the program's own. */
static const char *advise_tracer(Arena *arena, const Row *row, const Effect *effect, size_t more)
{
    if (more && effect->more == MORE_PROCESSES)
        return arena_format(arena, "about %zu more --processes a side should settle it", more);
    if (row->evidence != EVIDENCE_PROCESSES && case_pageable_share(row->subject) >= TELLING_SHARE)
        return "copies of pageable memory can take twice as long in the next process: trace each "
               "side with --processes 5";
    if (row->evidence != EVIDENCE_PROCESSES && row->before.processes == row->after.processes)
        return "one process cannot show how far processes differ: trace each side with --processes "
               "5";
    if (row->evidence != EVIDENCE_PROCESSES)
        return arena_format(arena,
                            "%s has one process, which cannot show how far processes differ: "
                            "trace it with --processes too",
                            row->before.processes == 1 ? "before" : "after");
    double band = log1p(row->threshold);
    if (effect->rounding > band / 2)
        return "the GPU's clock is too coarse for the threshold: give a larger --threshold";
    if (estimate_margin(effect->log_ratio) <= band)
        return NEAR_THRESHOLD;
    return "the processes differ too much: use a quieter machine, or a larger --threshold";
}

const char *advice_for(Arena *arena, const Row *row, const Effect *effect, double needed_z)
{
    double band = log1p(row->threshold);
    if (band == 0 && effect->allowance == 0 && row->low <= 1 && row->high >= 1)
        return "no change shows, but only a --threshold above 0 can call the sides the same";
    size_t more = units_to_settle(row, effect, needed_z);
    if (case_is_traced(row->subject))
        return advise_tracer(arena, row, effect, more);
    if (more)
        return arena_format(arena, "about %zu more %s should settle it", more,
                            name_units(row, effect->more));
    if (effect->allowance > effect->rounding)
        return ask_for_processes(arena, row);
    if (effect->rounding > band / 2)
        return "the values move in steps too coarse for the threshold: time longer batches, keep "
               "more digits, or give a larger --threshold";
    if (effect->allowance > 0)
        return ask_for_processes(arena, row);
    if (estimate_margin(effect->log_ratio) <= band)
        return NEAR_THRESHOLD;
    if (row->evidence == EVIDENCE_PROCESSES)
        return "the processes differ too much: run the two sides paired if they can be, or else "
               "use "
               "a quieter machine or a larger --threshold";
    return "the timings are very noisy: use a quieter machine, or a larger --threshold";
}
