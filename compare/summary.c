#include "compare/summary.h"

#include "common/text.h"

#include <math.h>

/* With more clauses than this, the sentence counts sizes rather than walk along them. */
enum { MOST_CLAUSES = 4 };

/* `count` of the sweep's rows, from `first` to `last`, that have something in common. */
typedef struct {
    size_t first, last, count;
} Stretch;
typedef LIST(Stretch) Stretches;

typedef struct {
    const Sweep *sweep;
    Text text;
    bool named_axis;
} Sentence;

static const Row *row_at(const Sweep *sweep, size_t index)
{
    return sweep->rows.items[index];
}

/* +1 or -1 for a row that surely rose or fell, else 0. */
static int direction(const Row *row)
{
    bool moved = row->verdict == VERDICT_IMPROVED || row->verdict == VERDICT_REGRESSED ||
                 row->verdict == VERDICT_CHANGED;
    if (!moved)
        return 0;
    return (isnan(row->ratio) ? row->after.value > row->before.value : row->ratio > 1) ? 1 : -1;
}

static bool is_level(const Row *row)
{
    return row->verdict == VERDICT_SAME || row->verdict == VERDICT_INCONCLUSIVE;
}

static bool alike(const Row *a, const Row *b)
{
    return (a->verdict == b->verdict && direction(a) == direction(b)) ||
           (is_level(a) && is_level(b));
}

static void extend(Arena *arena, Stretches *stretches, Stretch *stretch, size_t index)
{
    if (stretch) {
        stretch->last = index;
        stretch->count++;
    } else {
        LIST_PUSH(arena, stretches, (Stretch){index, index, 1});
    }
}

/* Neighbouring rows that are alike; or, unless `adjacent`, all rows that are. */
static Stretches find_stretches(Arena *arena, const Sweep *sweep, bool adjacent)
{
    Stretches stretches = {0};
    for (size_t i = 0; i < sweep->rows.count; i++) {
        Stretch *found = NULL;
        for (size_t j = adjacent && i ? stretches.count - 1 : 0; j < stretches.count; j++)
            if (alike(row_at(sweep, stretches.items[j].first), row_at(sweep, i)))
                found = &stretches.items[j];
        extend(arena, &stretches, found, i);
    }
    return stretches;
}

/* The first size names the axis: "32 Ki elements", "batch 8". Later ones stand alone. */
static void add_size(Sentence *sentence, size_t index)
{
    const char *axis = sentence->sweep->axis;
    const char *size = axis_display(sentence->text.arena, sweep_size(sentence->sweep, index));
    if (sentence->named_axis || text_starts_with(axis, "arg"))
        text_add(&sentence->text, size);
    else if (text_ends_with(axis, "s"))
        text_printf(&sentence->text, "%s %s", size, axis);
    else
        text_printf(&sentence->text, "%s %s", axis, size);
    sentence->named_axis = true;
}

static const char *stretch_word(const Sweep *sweep, Stretch stretch)
{
    const Row *first = row_at(sweep, stretch.first);
    if (first->verdict == VERDICT_CHANGED)
        return direction(first) > 0 ? "higher" : "lower";
    for (size_t i = stretch.first; i <= stretch.last; i++)
        if (alike(first, row_at(sweep, i)) && row_at(sweep, i)->verdict != first->verdict)
            return "no clear change";
    return verdict_word(first->verdict, first->unit);
}

static void add_extent(Sentence *sentence, Stretch stretch)
{
    Text *text = &sentence->text;
    size_t total = sentence->sweep->rows.count;
    if (stretch.count == total) {
        text_add(text, total == 2 ? " at both sizes" : " at every size");
    } else if (stretch.count != stretch.last - stretch.first + 1) {
        text_printf(text, " at %zu of %zu sizes", stretch.count, total);
    } else if (stretch.count == 1 || stretch.first == 0) {
        text_add(text, stretch.count == 1 ? " at " : " up to ");
        add_size(sentence, stretch.last);
    } else {
        text_add(text, " from ");
        add_size(sentence, stretch.first);
        if (stretch.last + 1 < total) {
            text_add(text, " to ");
            add_size(sentence, stretch.last);
        }
    }
}

static void add_clause(Sentence *sentence, Stretch stretch)
{
    const Sweep *sweep = sentence->sweep;
    const Row *first = row_at(sweep, stretch.first);
    size_t peak = stretch.first;
    for (size_t i = stretch.first; i <= stretch.last; i++)
        if (alike(first, row_at(sweep, i)) &&
            fabs(row_harm(row_at(sweep, i))) > fabs(row_harm(row_at(sweep, peak))))
            peak = i;
    bool has_peak = direction(first) && !isnan(row_at(sweep, peak)->ratio);

    text_separate(&sentence->text, "; ");
    if (has_peak && stretch.count == 1)
        text_printf(&sentence->text, "%s ", row_magnitude(first).text);
    text_add(&sentence->text, stretch_word(sweep, stretch));
    add_extent(sentence, stretch);
    if (has_peak && stretch.count > 1) {
        text_printf(&sentence->text, ", %s %s at ",
                    stretch.first == 0 && stretch.count < sweep->rows.count ? "at most" : "up to",
                    row_magnitude(row_at(sweep, peak)).text);
        add_size(sentence, peak);
    }
}

/* One point on the far side is a crossover only at an end of the sweep, and only if the ratios were
 * already heading there: its neighbour has come a tenth of the way from the other side's far end.
 */
static bool is_trend(const Sweep *sweep, Stretch lone, Stretch other)
{
    bool at_start = lone.first == 0;
    if (!at_start && lone.first + 1 < sweep->rows.count)
        return false;
    size_t neighbour = at_start ? 1 : lone.first - 1, far = at_start ? other.last : other.first;
    if (neighbour == far)
        return true;
    double origin = row_harm(row_at(sweep, far));
    double way = row_harm(row_at(sweep, lone.first)) - origin;
    return (row_harm(row_at(sweep, neighbour)) - origin) / way >= 0.1;
}

/* The runs of rows that surely moved in one direction. Rows that did not move end no run. */
static Stretches find_runs(Arena *arena, const Sweep *sweep)
{
    Stretches runs = {0};
    for (size_t i = 0; i < sweep->rows.count; i++) {
        int heading = direction(row_at(sweep, i));
        Stretch *last = runs.count ? &runs.items[runs.count - 1] : NULL;
        if (heading)
            extend(arena, &runs,
                   last && direction(row_at(sweep, last->first)) == heading ? last : NULL, i);
    }
    return runs;
}

/* A lone point is noise when it interrupts the other direction, or hangs off it with no trend. */
static bool is_noise(const Sweep *sweep, const Stretches *runs, size_t index)
{
    Stretch run = runs->items[index];
    if (run.count > 1)
        return false;
    if (index > 0 && index + 1 < runs->count)
        return true;
    return !is_trend(sweep, run, runs->items[index ? index - 1 : 1]);
}

static void find_crossovers(Arena *arena, Sweep *sweep)
{
    Stretches runs = find_runs(arena, sweep);
    const Stretch *previous = NULL;
    for (size_t i = 0; runs.count > 1 && i < runs.count; i++) {
        const Stretch *run = &runs.items[i];
        if (is_noise(sweep, &runs, i))
            continue;
        if (previous &&
            direction(row_at(sweep, previous->last)) != direction(row_at(sweep, run->first)))
            LIST_PUSH(arena, &sweep->crossovers,
                      (Crossover){sweep_size(sweep, previous->last)->number,
                                  sweep_size(sweep, run->first)->number});
        previous = run;
    }
}

void summary_write(Arena *arena, Sweep *sweep)
{
    Stretches stretches = find_stretches(arena, sweep, true);
    if (stretches.count > MOST_CLAUSES)
        stretches = find_stretches(arena, sweep, false);
    Sentence sentence = {.sweep = sweep, .text = text_new(arena)};
    LIST_EACH (stretch, &stretches)
        add_clause(&sentence, *stretch);

    find_crossovers(arena, sweep);
    LIST_EACH (crossover, &sweep->crossovers)
        text_printf(&sentence.text, "%s between %s and %s",
                    crossover == sweep->crossovers.items ? "; crosses over" : ", and",
                    format_size(crossover->from).text, format_size(crossover->to).text);
    sweep->summary = sentence.text.bytes;
}
