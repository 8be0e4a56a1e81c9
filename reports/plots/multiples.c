#include "reports/plots/plots.h"

#include "common/base/text.h"
#include "reports/layout/phrases.h"
#include "reports/plots/changes.h"
#include "reports/plots/sweep.h"

enum { MOST_PANELS = 24, MOST_COLUMNS = 4 };
enum { COLUMN_PITCH = 228, LEFT = 104, TOP = HEADER_HEIGHT + 24, GAP = 26, PANEL_HEIGHT = 104 };

/* The fixed axes in which the sweeps differ. The others go in the title. */
static bool tells_apart(const Sweeps *sweeps, const Axis *axis)
{
    LIST_EACH (sweep, sweeps) {
        const Axis *other = axes_find(&(*sweep)->fixed, axis->name);
        if (!other || !text_equal(other->text, axis->text))
            return true;
    }
    return false;
}

static Axes select_axes(Arena *arena, const Sweeps *sweeps, const Sweep *sweep, bool differing)
{
    Axes axes = {0};
    LIST_EACH (axis, &sweep->fixed)
        if (tells_apart(sweeps, axis) == differing)
            LIST_PUSH(arena, &axes, *axis);
    return axes;
}

/* The worst sweeps, in the comparison's order, which keeps like beside like. */
static Sweeps choose(Arena *arena, const Comparison *comparison, const Sweeps *ranked)
{
    Sweeps chosen = {0};
    LIST_EACH (sweep, &comparison->sweeps)
        for (size_t i = 0; i < ranked->count && i < MOST_PANELS; i++)
            if (ranked->items[i] == *sweep)
                LIST_PUSH(arena, &chosen, *sweep);
    return chosen;
}

/* As many as the last axis has values, if that fits: then each column is one of them. */
static size_t count_columns(Arena *arena, const Sweeps *sweeps)
{
    Words values = {0};
    LIST_EACH (sweep, sweeps) {
        Axes axes = select_axes(arena, sweeps, *sweep, true);
        if (axes.count)
            words_add_once(arena, &values, axes.items[axes.count - 1].text);
    }
    if (values.count == 3 || (values.count == 2 && sweeps->count <= 4))
        return values.count;
    return sweeps->count < MOST_COLUMNS ? sweeps->count : MOST_COLUMNS;
}

static const char *write_title(Arena *arena, const Sweeps *ranked, size_t shown)
{
    Sweep shared = *ranked->items[0];
    shared.fixed = select_axes(arena, ranked, &shared, false);
    Text title = text_new(arena);
    text_printf(&title, "%s: change by %s", phrase_sweep(arena, &shared), shared.axis);
    if (shown < ranked->count)
        text_printf(&title, ", the worst %zu of %zu sweeps", shown, ranked->count);
    return title.bytes;
}

/* "int, 0"; or with `names`, "type, value". */
static const char *list_axes(Arena *arena, const Axes *axes, bool names)
{
    Words words = {0};
    LIST_EACH (axis, axes)
        LIST_PUSH(arena, &words, names ? axis->name : axis->text);
    return words_join(arena, &words, ", ");
}

/* Whether every panel has room for a title such as "type=int value=0". */
static bool titles_fit(Arena *arena, const Sweeps *ranked, const Sweeps *shown, double width)
{
    LIST_EACH (sweep, shown) {
        Axes own = select_axes(arena, ranked, *sweep, true);
        if (drawing_text_width(phrase_axes(arena, &own)) > width)
            return false;
    }
    return true;
}

/* It names the axes of which the panels' titles have only the values. */
static const char *write_subtitle(Arena *arena, const Comparison *comparison, const Sweeps *ranked,
                                  bool brief)
{
    const char *subtitle = changes_subtitle(arena, comparison, NULL);
    Axes own = select_axes(arena, ranked, ranked->items[0], true);
    return brief ? arena_format(arena, "%s; by %s", subtitle, list_axes(arena, &own, true))
                 : subtitle;
}

Drawing *plot_multiples(Arena *arena, const Comparison *comparison, const Sweeps *ranked)
{
    Sweeps sweeps = choose(arena, comparison, ranked);
    if (sweeps.count < 2)
        return NULL;
    Axes sizes = {0};
    Extent ratios = EXTENT_EMPTY;
    LIST_EACH (sweep, &sweeps)
        sweep_measure(arena, *sweep, &sizes, &ratios);

    size_t columns = count_columns(arena, &sweeps), lines = (sweeps.count - 1) / columns + 1;
    double pitch = COLUMN_PITCH, width = pitch - GAP;
    double line_pitch = 2 * LINE_HEIGHT + PANEL_HEIGHT;
    bool brief = !titles_fit(arena, ranked, &sweeps, width);
    Drawing *drawing = drawing_new(
        arena, LEFT + (double)columns * pitch, TOP + (double)lines * line_pitch + PAGE_MARGIN,
        write_title(arena, ranked, sweeps.count), write_subtitle(arena, comparison, ranked, brief));
    PlotAxis x = plot_axis_of_sizes(arena, &sizes, width / DIGIT_WIDTH);
    PlotAxis y = sweep_ratio_plot_axis(arena, sweeps.items[0], ratios, 6);
    for (size_t i = 0; i < sweeps.count; i++) {
        size_t column = i % columns, line = i / columns;
        Box box = {LEFT + (double)column * pitch, TOP + LINE_HEIGHT + (double)line * line_pitch,
                   width, PANEL_HEIGHT};
        x.unlabelled = i + columns < sweeps.count;
        y.unlabelled = column > 0;
        sweep_draw_ratios(drawing_add_panel(drawing, box, x, y), sweeps.items[i]);
        Axes own = select_axes(arena, ranked, sweeps.items[i], true);
        const char *title = brief ? list_axes(arena, &own, false) : phrase_axes(arena, &own);
        drawing_add_label(drawing, (Label){box.left, box.top - 10, .text = title}, width);
    }
    drawing_add_legend(drawing, 0, PAGE_MARGIN, HEADER_HEIGHT + 10);
    return drawing;
}
