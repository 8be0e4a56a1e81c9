#include "compare/history_gate.h"

#include "common/text.h"

/* Says which machine's newest run is incomplete, or NULL. That may be an old run. */
static const char *incomplete_end(Arena *arena, const History *history)
{
    const Moments *moments = &history->moments;
    if (moments->items[moments->count - 1].incomplete) /* it may be empty, and on no machine */
        return "the newest run is incomplete";
    LIST_EACH (each, &history->machines) {
        const Machine *machine = *each;
        const Moment *newest = &moments->items[machine->moments.items[machine->moments.count - 1]];
        if (newest->incomplete)
            return arena_format(arena, "@%lld, the newest run on %s, is incomplete",
                                (long long)newest->run,
                                *machine->name ? machine->name : "an unknown machine");
    }
    return NULL;
}

/* What to call the trend if it stops the gate, else NULL. */
static const char *offence(Gate gate, const Trend *trend)
{
    const Mishap *earlier = trend_mishap(trend, 1);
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

bool history_gate_pass(Arena *arena, Gate gate, const History *history, Error *error)
{
    if (gate == GATE_OFF)
        return true;
    struct {
        const char *name;
        size_t trends;
    } found[VERDICT_COUNT] = {0};
    LIST_EACH (trend, &history->trends) {
        const char *name = offence(gate, *trend);
        if (name) {
            found[(*trend)->verdict].name = name;
            found[(*trend)->verdict].trends++;
        }
    }
    Words reasons = {0};
    for (size_t i = 0; i < VERDICT_COUNT; i++)
        if (found[i].trends)
            LIST_PUSH(arena, &reasons,
                      arena_format(arena, "%zu %s", found[i].trends, found[i].name));
    const char *incomplete = incomplete_end(arena, history);
    if (incomplete)
        LIST_PUSH(arena, &reasons, incomplete);
    return !reasons.count || error_set(error, EXIT_FOUND, "%s does not pass the gate: %s",
                                       history->label, words_join(arena, &reasons, ", "));
}

const char *history_gate_blind_spot(Arena *arena, Gate gate, const History *history)
{
    size_t count = 0;
    LIST_EACH (trend, &history->trends)
        count += (*trend)->verdict == VERDICT_CHANGED;
    if (gate == GATE_OFF || !count)
        return NULL;
    return arena_format(arena,
                        "the gate could not judge %zu change%s in %s, whose better direction is "
                        "not known: give --unit for a table without one, or else "
                        "--lower-is-better or --higher-is-better",
                        count, plural(count), history->label);
}
