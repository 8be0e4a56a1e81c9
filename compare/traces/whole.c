#include "compare/traces/whole.h"

#include "common/model/traces.h"
#include "compare/match/match.h"
#include "compare/traces/shape_pairs.h"
#include "compare/verdict/verdict.h"

#include <math.h>
#include <stdlib.h>

/* Consecutive kernels in one stream can overlap slightly too. */
static const double LEAST_NEW_OVERLAP = 0.05;
static const double LEAST_CONTRIBUTION = 0.05; /* of the whole change */
enum { MOST_CONTRIBUTIONS = 3 };

static bool is_timed(const Row *row)
{
    return text_equal(row->metric, METRIC_TIME) || text_equal(row->metric, METRIC_TOTAL_TIME);
}

/* A kernel that shares its GPU takes longer, and the program need not. The busy time decides, if
 * that is judged. */
static void excuse_overlap(Arena *arena, const Whole *whole, Row *row)
{
    if (!whole->total || !whole->total->busy || row->verdict != VERDICT_REGRESSED ||
        !is_timed(row) || isnan(row->ratio))
        return;
    double was = case_share(row->before.source, ATTRIBUTE_OVERLAP_SHARE);
    double now = case_share(row->after.source, ATTRIBUTE_OVERLAP_SHARE);
    bool is_slower_alone = row->ratio * (1 - now) > (1 + row->threshold) * (1 - was);
    if (now < was + LEAST_NEW_OVERLAP || is_slower_alone)
        return;
    row->verdict = VERDICT_CHANGED;
    LIST_PUSH(arena, &row->notes, (Note){.kind = NOTE_OVERLAPS});
}

/* A kernel that takes another's place may have taken on more of the work too. */
static void excuse_replacement(const Whole *whole, Row *row)
{
    if (whole->total && whole->total->verdict == VERDICT_IMPROVED &&
        row->verdict == VERDICT_REGRESSED && notes_find(&row->notes, NOTE_REPLACED))
        row->verdict = VERDICT_CHANGED;
}

static bool is_excused_replacement(const Row *row)
{
    return row->verdict == VERDICT_CHANGED && notes_find(&row->notes, NOTE_REPLACED);
}

static Row *add_sibling(Arena *arena, const Row *row, const char *metric, Rows *siblings)
{
    Row *sibling = match_sibling(arena, row, metric);
    if (!sibling || !sibling->before.series || !sibling->after.series)
        return NULL;
    LIST_PUSH(arena, siblings, sibling);
    return sibling;
}

static void judge_elapsed_and_busy(Arena *arena, const Comparison *comparison, const Rules *rules)
{
    Rows siblings = {0};
    LIST_EACH (row, &comparison->rows) {
        if ((text_equal((*row)->metric, METRIC_TIME) || *row == comparison->whole.total) &&
            (*row)->evidence != EVIDENCE_NONE) {
            (*row)->elapsed = add_sibling(arena, *row, METRIC_ELAPSED, &siblings);
            (*row)->busy = add_sibling(arena, *row, METRIC_BUSY, &siblings);
        }
    }
    verdict_judge(arena, &siblings, comparison->before.run, comparison->after.run, rules);
}

/* A shape that ran once may have been the kernel's first launch, and proves little. The shapes
 * beyond the limit are likely to be the same ones only if they have as many calls. */
static bool may_judge_shape(Arena *arena, CasePair pair)
{
    double before = case_median(arena, pair.before, METRIC_CALLS);
    double after = case_median(arena, pair.after, METRIC_CALLS);
    return before > 1 && after > 1 &&
           (before == after || !axes_find(&pair.before->axes, AXIS_OTHER_SHAPES));
}

static Rows list_shapes(Arena *arena, const Comparison *comparison, const CasePairs *kernels,
                        const Map *rows)
{
    CasePairs pairs = shape_pairs(arena, comparison->before.run, comparison->after.run, kernels);
    Rows shapes = {0};
    LIST_EACH (pair, &pairs) {
        if (may_judge_shape(arena, *pair)) {
            const Row *kernel = map_get(rows, pair->before->benchmark);
            Row *shape = match_row(arena, *pair, METRIC_TIME);
            shape->threshold = kernel->threshold;
            LIST_PUSH(arena, &shapes, shape);
        }
    }
    return shapes;
}

/* A kernel's time is a mean, in which its long launches hide its short ones. */
static void judge_shapes(Arena *arena, Comparison *comparison, const Rules *rules)
{
    CasePairs kernels = {0};
    Map rows = {0}; /* of those, by name */
    LIST_EACH (each, &comparison->rows) {
        const Row *row = *each;
        if (text_equal(row->metric, METRIC_TIME) && !isnan(row->ratio) &&
            row->verdict != VERDICT_REGRESSED && !is_excused_replacement(row) &&
            properties_get(&row->subject->attributes, ATTRIBUTE_SIGNATURE)) {
            LIST_PUSH(arena, &kernels, (CasePair){row->before.source, .after = row->after.source});
            map_put(arena, &rows, row->subject->name, *each);
        }
    }
    Rows shapes = list_shapes(arena, comparison, &kernels, &rows);
    verdict_judge(arena, &shapes, comparison->before.run, comparison->after.run, rules);
    LIST_EACH (shape, &shapes) {
        excuse_overlap(arena, &comparison->whole, *shape);
        Row *kernel = map_get(&rows, (*shape)->subject->benchmark);
        if ((*shape)->verdict != VERDICT_REGRESSED)
            continue;
        LIST_PUSH(arena, &comparison->whole.slower_shapes, *shape);
        notes_add_once(arena, &kernel->notes, (Note){.kind = NOTE_SLOWER_SHAPES});
    }
}

/* A warm-up depends on disks and compilers, so a change must also show in the time after it. */
static void doubt_warm_up(Arena *arena, const Comparison *comparison, Row *elapsed,
                          const Rules *rules)
{
    Rows siblings = {0};
    Row *steady = elapsed ? add_sibling(arena, elapsed, METRIC_STEADY, &siblings) : NULL;
    if (!steady || !row_direction(elapsed))
        return;
    verdict_judge(arena, &siblings, comparison->before.run, comparison->after.run, rules);
    if (row_direction(steady) == row_direction(elapsed) ||
        (steady->before.value == elapsed->before.value &&
         steady->after.value == elapsed->after.value))
        return;
    static const Note doubt = {.kind = NOTE_WARM_UP};
    LIST_PUSH(arena, &elapsed->notes, doubt);
    elapsed->doubt = &doubt;
    elapsed->verdict = VERDICT_INCONCLUSIVE;
}

static double growth(const Row *row)
{
    return row->after.value - row->before.value;
}

static double growth_in_all(Arena *arena, const Row *row)
{
    return fmax(0, case_median(arena, row->after.source, METRIC_TOTAL_TIME)) -
           fmax(0, case_median(arena, row->before.source, METRIC_TOTAL_TIME));
}

static int by_size(const void *a, const void *b)
{
    const Contribution *x = a, *y = b;
    return (fabs(x->seconds) < fabs(y->seconds)) - (fabs(x->seconds) > fabs(y->seconds));
}

/* The elapsed time is the sum of all rows, less their overlap, and the idle time. */
static void find_contributions(Arena *arena, Comparison *comparison, const Row *changed)
{
    const Row *total = comparison->whole.total;
    Contributions all = {0};
    double overlap = total->busy ? growth(total->busy) - growth(total) : 0;
    LIST_EACH (row, &comparison->rows) {
        if (*row == total || !text_equal((*row)->metric, total->metric))
            continue;
        if (notes_find(&(*row)->notes, NOTE_OVERLAPS))
            overlap += (*row)->growth_in_all;
        else
            LIST_PUSH(arena, &all, (Contribution){FROM_ROW, *row, (*row)->growth_in_all});
    }
    LIST_PUSH(arena, &all, (Contribution){FROM_OVERLAP, NULL, overlap});
    if (changed == total->elapsed && total->busy)
        LIST_PUSH(arena, &all,
                  (Contribution){FROM_IDLE, NULL, growth(total->elapsed) - growth(total->busy)});
    qsort(all.items, all.count, sizeof *all.items, by_size);
    for (size_t i = 0; i < all.count && i < MOST_CONTRIBUTIONS; i++)
        if (fabs(all.items[i].seconds) >= LEAST_CONTRIBUTION * fabs(growth(changed)))
            LIST_PUSH(arena, &comparison->whole.contributions, all.items[i]);
}

static Row *find_total(const Comparison *comparison)
{
    Row *total = NULL;
    LIST_EACH (row, &comparison->rows)
        if ((*row)->subject == trace_total(comparison->before.run) && is_timed(*row) &&
            !isnan((*row)->ratio) && (!total || text_equal((*row)->metric, METRIC_TIME)))
            total = *row;
    return total;
}

void whole_judge(Arena *arena, Comparison *comparison, const Rules *rules)
{
    Whole *whole = &comparison->whole;
    whole->total = find_total(comparison);
    whole->has_ranges = rules->grouping == GROUP_RANGE;
    judge_elapsed_and_busy(arena, comparison, rules);
    LIST_EACH (row, &comparison->rows) {
        (*row)->growth_in_all = is_timed(*row) ? growth_in_all(arena, *row) : 0;
        excuse_overlap(arena, whole, *row);
        excuse_replacement(whole, *row);
    }
    if (rules->grouping == GROUP_KERNEL)
        judge_shapes(arena, comparison, rules);
    if (!whole->total)
        return;
    doubt_warm_up(arena, comparison, whole->total->elapsed, rules);
    const Row *changed = whole_changed(whole);
    if (changed)
        find_contributions(arena, comparison, changed);
}
