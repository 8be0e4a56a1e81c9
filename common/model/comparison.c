#include "common/model/comparison.h"

#include <math.h>
#include <stdio.h>

void groups_add(Arena *arena, Groups *groups, const char *key, Row *row)
{
    Rows *rows = map_get(&groups->by_key, key);
    if (!rows) {
        rows = ARENA_NEW(arena, Rows);
        map_put(arena, &groups->by_key, arena_text(arena, key), rows);
        LIST_PUSH(arena, &groups->lists, rows);
    }
    LIST_PUSH(arena, rows, row);
}

const char *verdict_name(Verdict verdict)
{
    static const char *const names[VERDICT_COUNT] = {
        [VERDICT_FAILED] = "failed",     [VERDICT_REGRESSED] = "regressed",
        [VERDICT_IMPROVED] = "improved", [VERDICT_CHANGED] = "changed",
        [VERDICT_SAME] = "same",         [VERDICT_INCONCLUSIVE] = "inconclusive",
        [VERDICT_ADDED] = "added",       [VERDICT_REMOVED] = "removed",
        [VERDICT_SKIPPED] = "skipped",
    };
    return names[verdict];
}

const char *evidence_name(Evidence evidence)
{
    static const char *const names[EVIDENCE_NONE + 1] = {
        [EVIDENCE_PAIRED] = "paired",   [EVIDENCE_PROCESSES] = "launches",
        [EVIDENCE_SAMPLES] = "samples", [EVIDENCE_SUMMARY] = "summary",
        [EVIDENCE_SINGLE] = "single",
    };
    return names[evidence];
}

const char *verdict_word(Verdict verdict, const char *unit)
{
    bool is_speed = unit_is_duration(unit) || unit_is_rate(unit);
    if (verdict == VERDICT_REGRESSED)
        return is_speed ? "slower" : "worse";
    if (verdict == VERDICT_IMPROVED)
        return is_speed ? "faster" : "better";
    return verdict_name(verdict);
}

/* Small moves are the percentage that the table shows. Large ones are a factor, because "90%
 * faster" reads as 1.9 times as often as it reads as 10 times. */
Figure row_magnitude(const Row *row)
{
    Figure figure;
    double factor = fmax(row->ratio, 1 / row->ratio), percent = 100 * fabs(row->ratio - 1);
    if (factor >= FACTOR_FROM)
        snprintf(figure.text, sizeof figure.text, "%.*f×", (factor < 99.95) + (factor < 9.995),
                 fmin(factor, 1e15));
    else
        snprintf(figure.text, sizeof figure.text, "%.*f%%", percent < 9.95, percent);
    return figure;
}

bool row_is_newly_broken(const Row *row)
{
    const Case *before = row->before.source;
    if (row->verdict == VERDICT_FAILED)
        return !before || before->status < STATUS_FAILED;
    return row->verdict == VERDICT_SKIPPED && before && before->status == STATUS_OK;
}

double row_harm(const Row *row)
{
    if (isnan(row->ratio))
        return 0;
    return row->better == BETTER_HIGHER ? -log(row->ratio) : log(row->ratio);
}

const Axis *sweep_size(const Sweep *sweep, size_t index)
{
    return axes_find(&sweep->rows.items[index]->subject->axes, sweep->axis);
}
