#include "compare/compare.h"

#include "common/base/text.h"
#include "common/model/traces.h"
#include "compare/explain/causes.h"
#include "compare/explain/diagnosis.h"
#include "compare/match/match.h"
#include "compare/match/split.h"
#include "compare/match/thresholds.h"
#include "compare/traces/whole.h"
#include "compare/verdict/sweeps.h"
#include "compare/verdict/verdict.h"
#include "compare/verdict/warnings.h"

#include <stdlib.h>
#include <string.h>

/* Passes on what was noted while one side was measured, naming the side unless both share it. */
static void add_case_notes(Arena *arena, Row *row, const Case *c, const Case *other, NoteSide side)
{
    for (size_t i = 0; c && i < c->notes.count; i++) {
        Note note = c->notes.items[i];
        if (note.kind == NOTE_UNCHECKED && side == ON_BEFORE && other && other->status != STATUS_OK)
            continue; /* that would only distract from why the after side is missing */
        if (other && !notes_contain(&other->notes, note))
            note.side = side;
        if (!notes_contain(&row->notes, note))
            LIST_PUSH(arena, &row->notes, note);
    }
}

/* An alias can join two benchmarks, such as two instances of a template, and a row shows one. */
static void note_other_name(Arena *arena, Row *row)
{
    const Case *before = row->before.source, *after = row->after.source;
    if (before && after && !text_equal(before->name, after->name) &&
        (!text_equal(before->benchmark, after->benchmark) || case_is_traced(before)) &&
        !notes_find(&row->notes, NOTE_REPLACED))
        LIST_PUSH(arena, &row->notes, (Note){NOTE_RENAMED, .name = after->name});
}

/* A trace's total would count every kernel a second time. */
static bool counts_in_mean(const Row *row)
{
    return !isnan(row->ratio) &&
           !(case_is_traced(row->subject) && text_equal(row->subject->name, CASE_TOTAL));
}

/* Ratios of different metrics do not average, so the mean is of time, or else of the first. */
static void take_geomean(Comparison *comparison)
{
    const char *metric = NULL;
    LIST_EACH (row, &comparison->rows)
        if (counts_in_mean(*row) && (!metric || text_equal((*row)->metric, METRIC_TIME)))
            metric = (*row)->metric;
    double sum = 0;
    LIST_EACH (row, &comparison->rows) {
        if (counts_in_mean(*row) && text_equal((*row)->metric, metric)) {
            sum += log((*row)->ratio);
            comparison->geomean_rows++;
        }
    }
    comparison->geomean_metric = metric;
    comparison->geomean = metric ? exp(sum / (double)comparison->geomean_rows) : NAN;
}

/* Rows sort by falling weight. */
static double sort_weight(const Row *row, Sort sort)
{
    if (sort == SORT_NAME)
        return 0;
    if (sort == SORT_TIME)
        return fmax(-INFINITY, isnan(row->after.value) ? row->before.value : row->after.value);
    if (row->verdict == VERDICT_FAILED || (row->verdict == VERDICT_REGRESSED && isnan(row->ratio)))
        return INFINITY;
    return isnan(row->ratio) ? -INFINITY : row_harm(row);
}

static int by_weight_then_name(const void *a, const void *b, void *sort)
{
    const Row *x = *(Row *const *)a, *y = *(Row *const *)b;
    double first = sort_weight(x, *(Sort *)sort), second = sort_weight(y, *(Sort *)sort);
    if (first == second && *(Sort *)sort == SORT_CHANGE && isnan(x->ratio) && isnan(y->ratio)) {
        first = sort_weight(x, SORT_TIME);
        second = sort_weight(y, SORT_TIME);
    }
    if (first != second)
        return first > second ? -1 : 1;
    int order = strverscmp(x->subject->name, y->subject->name);
    return order ? order : strcmp(x->metric, y->metric);
}

Comparison *compare_sides(Arena *arena, Side before, Side after, const Rules *given, Error *error)
{
    Rules own = *given, *rules = &own;
    if (!thresholds_adopt(arena, &rules->thresholds, after.run, error) ||
        !thresholds_adopt(arena, &rules->thresholds, before.run, error))
        return NULL;
    if (rules->grouping) /* they are the kernels' */
        rules->baselines = NULL;
    Comparison *comparison = ARENA_NEW(arena, Comparison);
    *comparison = (Comparison){.before = before,
                               .after = after,
                               .threshold = rules->thresholds.fraction,
                               .sorted = rules->sort != SORT_NONE};
    Rows *rows = &comparison->rows;
    if (!match_rows(arena, comparison, rules, error))
        return NULL;

    if (split_from_one(before.run, after.run))
        split_drop_lone_rows(arena, comparison);
    verdict_judge(arena, rows, before.run, after.run, rules);
    causes_note(arena, comparison, rules);
    if (comparison_is_of_traces(comparison))
        whole_judge(arena, comparison, rules);
    LIST_EACH (each, rows) {
        Row *row = *each;
        note_other_name(arena, row);
        add_case_notes(arena, row, row->before.source, row->after.source, ON_BEFORE);
        add_case_notes(arena, row, row->after.source, row->before.source, ON_AFTER);
        comparison->tally[row->verdict]++;
    }
    take_geomean(comparison);
    sweeps_find(arena, comparison);
    LIST_EACH (sweep, &comparison->sweeps)
        diagnosis_share(arena, *sweep);
    warnings_collect(arena, comparison);
    if (comparison->sorted)
        qsort_r(rows->items, rows->count, sizeof(Row *), by_weight_then_name, &rules->sort);
    return comparison;
}
