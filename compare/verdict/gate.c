#include "compare/verdict/gate.h"

#include "common/base/text.h"
#include "common/model/history.h"

/* What stops the gate, counted by verdict. */
typedef struct {
    const char *names[VERDICT_COUNT];
    size_t counts[VERDICT_COUNT];
} Offences;

static void count_offence(Offences *offences, Verdict verdict, const char *name)
{
    if (name) {
        offences->names[verdict] = name;
        offences->counts[verdict]++;
    }
}

/* `incomplete` says which run is, or is NULL. */
static bool decide(Arena *arena, const char *label, const Offences *offences,
                   const char *incomplete, Error *error)
{
    Words reasons = {0};
    for (size_t i = 0; i < VERDICT_COUNT; i++)
        if (offences->counts[i])
            LIST_PUSH(arena, &reasons,
                      arena_format(arena, "%zu %s", offences->counts[i], offences->names[i]));
    if (incomplete)
        LIST_PUSH(arena, &reasons, incomplete);
    return !reasons.count || error_set(error, EXIT_FOUND, "%s does not pass the gate: %s", label,
                                       words_join(arena, &reasons, ", "));
}

static const char *blind_spot(Arena *arena, size_t count, const char *noun, const char *preposition,
                              const char *label)
{
    if (!count)
        return NULL;
    return arena_format(arena,
                        "the gate could not judge %zu %s%s %s %s, whose better direction is not "
                        "known: give --unit for a table without one, or else --lower-is-better or "
                        "--higher-is-better",
                        count, noun, plural(count), preposition, label);
}

/* What to call the row if it stops the gate, else NULL. */
static const char *row_offence(Gate gate, const Row *row)
{
    switch (row->verdict) {
    case VERDICT_REGRESSED:
        return "regressed";
    case VERDICT_FAILED:
        return row->is_newly_broken ? "newly failed" : NULL;
    case VERDICT_SKIPPED:
        return row->is_newly_broken ? "newly skipped" : NULL;
    case VERDICT_REMOVED:
    case VERDICT_INCONCLUSIVE:
        return gate == GATE_STRICT ? verdict_name(row->verdict) : NULL;
    default:
        return NULL;
    }
}

bool gate_pass(Arena *arena, Gate gate, const Comparison *comparison, Error *error)
{
    if (gate == GATE_OFF)
        return true;
    Offences offences = {0};
    LIST_EACH (row, &comparison->rows)
        count_offence(&offences, (*row)->verdict, row_offence(gate, *row));
    bool incomplete = comparison->before.run->incomplete || comparison->after.run->incomplete;
    return decide(arena, comparison->after.label, &offences,
                  incomplete ? "a run is incomplete" : NULL, error);
}

/* Values with no unit may also have gone under another metric's name, since units name metrics. */
static bool lacks_unit(const Measure *measure)
{
    const Case *c = measure->source;
    const Series *series = measure->series || !c->series.count ? measure->series : *c->series.items;
    return series && !*series->unit;
}

/* Whether the row might have regressed, had its units been known and alike. */
static bool is_unjudged(const Row *row)
{
    const Case *before = row->before.source, *after = row->after.source;
    if (!before || !after || before->status != STATUS_OK || after->status != STATUS_OK)
        return false;
    if (!*row->unit && (!row->before.series || !row->after.series))
        return false; /* a counter that only one side has */
    return row->verdict == VERDICT_CHANGED || lacks_unit(&row->before) != lacks_unit(&row->after);
}

const char *gate_blind_spot(Arena *arena, Gate gate, const Comparison *comparison)
{
    size_t count = 0;
    LIST_EACH (row, &comparison->rows)
        count += gate != GATE_OFF && is_unjudged(*row);
    return blind_spot(arena, count, "row", "of", comparison->after.label);
}

/* What to call the trend if it stops the gate, else NULL. */
static const char *trend_offence(Gate gate, const Trend *trend)
{
    const Failure *earlier = trend_failure(trend, 1);
    switch (trend->verdict) {
    case VERDICT_REGRESSED:
        return "regressed";
    case VERDICT_FAILED:
        return earlier && earlier->status >= STATUS_FAILED ? NULL : "newly failed";
    case VERDICT_SKIPPED:
        return trend_was_read(trend, 1) ? "newly skipped" : NULL;
    case VERDICT_REMOVED:
        return gate == GATE_STRICT && trend_was_read(trend, 1) ? "newly removed" : NULL;
    case VERDICT_INCONCLUSIVE:
        return gate == GATE_STRICT ? "inconclusive" : NULL;
    default:
        return NULL;
    }
}

/* Says which machine's newest run is incomplete, or NULL. That may be an old run. */
static const char *incomplete_end(Arena *arena, const History *history)
{
    const Points *points = &history->points;
    if (points->items[points->count - 1].incomplete) /* it may be empty, and on no machine */
        return "the newest run is incomplete";
    LIST_EACH (each, &history->machines) {
        const Machine *machine = *each;
        const Point *newest = &points->items[machine->points.items[machine->points.count - 1]];
        if (newest->incomplete)
            return arena_format(arena, "@%lld, the newest run on %s, is incomplete",
                                (long long)newest->run,
                                *machine->name ? machine->name : "an unknown machine");
    }
    return NULL;
}

bool gate_pass_history(Arena *arena, Gate gate, const History *history, Error *error)
{
    if (gate == GATE_OFF)
        return true;
    Offences offences = {0};
    LIST_EACH (trend, &history->trends)
        count_offence(&offences, (*trend)->verdict, trend_offence(gate, *trend));
    return decide(arena, history->label, &offences, incomplete_end(arena, history), error);
}

const char *gate_blind_spot_history(Arena *arena, Gate gate, const History *history)
{
    size_t count = 0;
    LIST_EACH (trend, &history->trends)
        count += gate != GATE_OFF && (*trend)->verdict == VERDICT_CHANGED;
    return blind_spot(arena, count, "change", "in", history->label);
}
