#include "compare/verdict.h"

#include "common/numbers.h"
#include "common/text.h"
#include "compare/evidence.h"

#include <math.h>

/* Rounding must not push a ratio that sits exactly on the threshold, such as 101/100, across it. */
static const double ROUNDING = 1e-12;
/* An interval can be as wide as it likes, but its ends stay finite numbers. */
static const double WIDEST_LOG = 700;

static PRINTF_LIKE(3, 4) void add_note(Arena *arena, Row *row, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    LIST_PUSH(arena, &row->notes, arena_vformat(arena, format, arguments));
    va_end(arguments);
}

static void explain_absence(Arena *arena, Row *row, const Measure *measure, const char *side)
{
    static const char *const happened[] = {[STATUS_SKIPPED] = "was skipped",
                                           [STATUS_FAILED] = "failed",
                                           [STATUS_WRONG_OUTPUT] = "gave a wrong output"};
    const Case *c = measure->source;
    if (c && c->status != STATUS_OK)
        add_note(arena, row, "%s %s: %s", side, happened[c->status], c->reason);
    else if (measure->series && isnan(measure->value))
        add_note(arena, row, "%s has no measurement: its values are zero, NaN or infinite", side);
}

/* At least one side has no usable value. */
static Verdict judge_lone(Arena *arena, Row *row)
{
    const Case *before = row->before.source, *after = row->after.source;
    if (before && after && before->status != STATUS_OK && before->status == after->status &&
        text_equal(before->reason, after->reason)) {
        explain_absence(arena, row, &row->after, "each side");
    } else {
        explain_absence(arena, row, &row->before, "before");
        explain_absence(arena, row, &row->after, "after");
    }
    if (after && after->status != STATUS_OK)
        return after->status == STATUS_SKIPPED ? VERDICT_SKIPPED : VERDICT_FAILED;
    if (!isnan(row->after.value) || !before)
        return VERDICT_ADDED;
    return !isnan(row->before.value) || !after ? VERDICT_REMOVED : VERDICT_INCONCLUSIVE;
}

static Verdict change_verdict(const Row *row, bool rose)
{
    if (row->better == BETTER_UNKNOWN)
        return VERDICT_CHANGED;
    return rose == (row->better == BETTER_HIGHER) ? VERDICT_IMPROVED : VERDICT_REGRESSED;
}

/* Both sides have a value, but the two have no ratio. */
static Verdict judge_without_ratio(Arena *arena, Row *row)
{
    const Measure *before = &row->before, *after = &row->after;
    if (!text_equal(before->series->unit, after->series->unit)) {
        add_note(arena, row, "the sides' units differ ('%s' and '%s'): measure both in one way",
                 before->series->unit, after->series->unit);
        return VERDICT_INCONCLUSIVE;
    }
    if (before->value == after->value)
        return VERDICT_SAME;
    if (before->value != 0 && after->value != 0) {
        add_note(arena, row, "these values have no ratio to judge: compare them by eye");
        return VERDICT_INCONCLUSIVE;
    }
    if (before->low <= after->high && after->low <= before->high) {
        add_note(arena, row, "one side's median is zero, but the samples overlap: take more");
        return VERDICT_INCONCLUSIVE;
    }
    add_note(arena, row, "a change from or to zero has no ratio");
    return change_verdict(row, after->value > before->value);
}

/* How many more rounds or launches would bring the margin down to `wanted`, or 0 if no reasonable
 * number would. The answers are few and round, so that rows can share a footnote. */
static size_t units_to_settle(const Effect *effect, double wanted)
{
    static const size_t steps[] = {2, 5, 12, 30, 100, 300, 1000, 3000, 10000};
    double have = (double)effect->units;
    for (size_t i = 0; i < COUNT_OF(steps) && steps[i] <= 100 * effect->units; i++) {
        double growth = (have + (double)steps[i]) / have;
        Estimate later = effect->log_ratio;
        later.error /= sqrt(growth);
        later.freedom = (later.freedom + 1) * growth - 1;
        if (estimate_margin(later) <= wanted)
            return steps[i];
    }
    return 0;
}

static void advise(Arena *arena, Row *row, const Effect *effect)
{
    if (row->evidence > EVIDENCE_LAUNCHES) {
        add_note(arena, row,
                 "%s cannot show how far processes differ: run the two sides paired, or "
                 "give several launches a side",
                 row->evidence == EVIDENCE_SINGLE ? "one value" : "one process");
        return;
    }
    double band = log1p(row->threshold), wanted = fabs(fabs(effect->log_ratio.center) - band);
    bool is_rough = estimate_margin(effect->log_ratio) > band; /* to say that it sits on the edge */
    if (is_rough)
        wanted = fmax(wanted, band / 2);
    size_t more = units_to_settle(effect, wanted);
    if (more && row->evidence == EVIDENCE_PAIRED)
        add_note(arena, row, "about %zu more rounds would settle it", more);
    else if (more)
        add_note(arena, row, "about %zu more launches a side would settle it, or a paired run",
                 more);
    else if (row->evidence == EVIDENCE_PAIRED)
        add_note(arena, row, "%s would settle it",
                 is_rough ? "the rounds are very noisy: a quieter machine, or a larger --threshold,"
                          : "the change is about as large as the threshold: another --threshold");
    else
        add_note(arena, row, "the launches differ too much: run the two sides paired");
}

/* The two-sided p of the claim that the true change is no larger than the threshold. It is under
 * 5% exactly when the interval lies wholly beyond the threshold. */
static double threshold_p(const Row *row, const Effect *effect)
{
    const Estimate *estimate = &effect->log_ratio;
    double excess = fabs(estimate->center) - log1p(row->threshold) - effect->allowance - ROUNDING;
    if (excess <= 0)
        return 1;
    return estimate->error == 0 ? 0 : 2 * student_tail(excess / estimate->error, estimate->freedom);
}

static Verdict judge_ratio(Arena *arena, Row *row, const Effect *effect, double cutoff)
{
    double center = effect->log_ratio.center, p = threshold_p(row, effect);
    double margin = estimate_margin(effect->log_ratio) + effect->allowance;
    row->ratio = exp(center);
    row->low = exp(fmax(center - margin, -WIDEST_LOG));
    row->high = exp(fmin(center + margin, WIDEST_LOG));
    if (p <= cutoff)
        return change_verdict(row, center > 0);
    if (fabs(center) + margin <= log1p(row->threshold) + ROUNDING)
        return VERDICT_SAME;
    if (p <= ERROR_RATE)
        add_note(arena, row,
                 "beyond the threshold, but among so many rows that can be chance: measure it "
                 "again, and judge it alone with --filter");
    else
        advise(arena, row, effect);
    return VERDICT_INCONCLUSIVE;
}

void verdict_judge(Arena *arena, const Rows *rows, const Run *before, const Run *after,
                   double noise)
{
    Effect *effects = arena_array(arena, rows->count, sizeof *effects);
    Numbers p = {0};
    for (size_t i = 0; i < rows->count; i++) {
        effects[i] = evidence_weigh(rows->items[i], before, after, noise);
        if (!isnan(effects[i].log_ratio.center))
            LIST_PUSH(arena, &p, threshold_p(rows->items[i], &effects[i]));
    }
    double cutoff = discovery_cutoff(p.items, p.count);

    for (size_t i = 0; i < rows->count; i++) {
        Row *row = rows->items[i];
        row->ratio = row->low = row->high = NAN;
        if (row->evidence == EVIDENCE_NONE)
            row->verdict = judge_lone(arena, row);
        else if (isnan(effects[i].log_ratio.center))
            row->verdict = judge_without_ratio(arena, row);
        else
            row->verdict = judge_ratio(arena, row, &effects[i], cutoff);
    }
}
