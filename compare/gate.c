#include "compare/gate.h"

#include "common/text.h"

/* What to call the row if it stops the gate, else NULL. */
static const char *offence(Gate gate, const Row *row)
{
    const Case *before = row->before.source;
    switch (row->verdict) {
    case VERDICT_REGRESSED:
        return "regressed";
    case VERDICT_FAILED:
        return before && before->status >= STATUS_FAILED ? NULL : "newly failed";
    case VERDICT_SKIPPED:
        return before && before->status == STATUS_OK ? "newly skipped" : NULL;
    case VERDICT_REMOVED:
    case VERDICT_INCONCLUSIVE:
        return gate == GATE_STRICT ? verdict_name(row->verdict) : NULL;
    default:
        return NULL;
    }
}

bool gate_pass(Gate gate, const Comparison *comparison, Error *error)
{
    if (gate == GATE_OFF)
        return true;
    struct {
        const char *name;
        size_t rows;
    } found[VERDICT_COUNT] = {0};
    LIST_EACH (row, &comparison->rows) {
        const char *name = offence(gate, *row);
        if (name) {
            found[(*row)->verdict].name = name;
            found[(*row)->verdict].rows++;
        }
    }

    Arena *arena = arena_new();
    Words reasons = {0};
    for (size_t i = 0; i < VERDICT_COUNT; i++)
        if (found[i].rows)
            LIST_PUSH(arena, &reasons, arena_format(arena, "%zu %s", found[i].rows, found[i].name));
    if (comparison->before.run->incomplete || comparison->after.run->incomplete)
        LIST_PUSH(arena, &reasons, "a run is incomplete");
    if (reasons.count)
        error_set(error, EXIT_FOUND, "%s does not pass the gate: %s", comparison->after.label,
                  words_join(arena, &reasons, ", "));
    arena_free(arena);
    return !reasons.count;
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
        count += is_unjudged(*row);
    if (gate == GATE_OFF || !count)
        return NULL;
    return arena_format(arena,
                        "the gate could not judge %zu row%s of %s, whose better direction is not "
                        "known: give --unit for a table without one, or else --lower-is-better or "
                        "--higher-is-better",
                        count, plural(count), comparison->after.label);
}
