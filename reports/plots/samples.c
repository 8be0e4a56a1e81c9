#include "reports/plots/plots.h"

#include "common/base/text.h"
#include "common/model/numbers.h"
#include "reports/layout/phrases.h"
#include "reports/plots/changes.h"

enum { MOST_PANELS = 4, MOST_SPECKS = 200, WIDEST_LABEL = 120 };
enum { WIDTH = USUAL_WIDTH, RIGHT = WIDTH - 28, PANEL_HEIGHT = 60, PITCH = PANEL_HEIGHT + 74 };

/* A sample this many times the span of both sides' quartiles beyond them is drawn at the edge: one
 * stall must not squeeze all the others into a line. */
static const double FENCE = 5;

static Numbers usable_samples(Arena *arena, const Measure *measure)
{
    Numbers values = {0};
    if (!isnan(measure->value))
        LIST_EACH (sample, &measure->series->samples)
            if (series_can_use(measure->series, sample->value))
                LIST_PUSH(arena, &values, sample->value);
    sort_numbers(values.items, values.count);
    return values;
}

static bool has_samples(const Row *row)
{
    return !isnan(row->ratio) && row->before.series->samples.count > 1 &&
           row->after.series->samples.count > 1;
}

/* Gives the number of samples that lie beyond the fences. */
static size_t find_extent(const Row *row, const Numbers sides[2], Extent *extent)
{
    double low = fmin(row->before.low, row->after.low);
    double high = fmax(row->before.high, row->after.high);
    double reach = fmax(FENCE * (high - low), 0.03 * fabs(high));
    size_t beyond = 0;
    *extent = EXTENT_EMPTY;
    extent_add(extent, low);
    extent_add(extent, high);
    for (int side = 0; side < 2; side++) {
        LIST_EACH (value, &sides[side]) {
            if (*value < low - reach || *value > high + reach)
                beyond++;
            else
                extent_add(extent, *value);
        }
    }
    return beyond;
}

/* Of many samples, evenly spaced quantiles are drawn, which keep the shape and both extremes. */
static void draw_side(Panel *panel, const Measure *measure, const Numbers *sorted, int lane)
{
    Ink ink = lane ? INK_AFTER : INK_BEFORE;
    panel_add_rectangle(panel, ink, NULL, (PlotPoint){measure->low, lane - 0.4},
                        (PlotPoint){measure->high, lane + 0.4});
    Layer *specks = panel_add_layer(panel, SHAPE_SPECKS, ink, NULL);
    size_t count = sorted->count < MOST_SPECKS ? sorted->count : MOST_SPECKS;
    for (size_t i = 0; i < count; i++) {
        size_t index = count > 1 ? i * (sorted->count - 1) / (count - 1) : 0;
        panel_add_point(panel, specks, sorted->items[index], lane + 0.3 * scatter(i));
    }
    panel_add_segment(panel, panel_add_layer(panel, SHAPE_LINE, ink, NULL),
                      (PlotPoint){measure->value, lane - 0.45},
                      (PlotPoint){measure->value, lane + 0.45});
}

/* Long names that lose their middles can come out alike. So the title of one is what tells it from
 * the other rows, and its axes take the room that is left after the verdict. */
static void add_captions(Drawing *drawing, const Rows *rows, const Row *row, Text *verdict, Box box)
{
    Arena *arena = drawing->arena;
    double width = WIDTH - PAGE_MARGIN - box.left, y = box.top - 11;
    const char *name = phrase_row(arena, row);
    if (drawing_text_width(name) > width && row->subject->axes.count) {
        name = phrase_with_metric(arena, phrase_apart(arena, rows, row->subject), row);
        text_add(verdict, "; ");
        double room = fmax(width - drawing_text_width(verdict->bytes), WIDEST_LABEL);
        text_add(verdict, drawing_fit(arena, phrase_axes(arena, &row->subject->axes), room));
    }
    drawing_add_label(drawing, (Label){box.left, y - LINE_HEIGHT, .text = name}, width);
    drawing_add_label(drawing, (Label){box.left, y, .typeface = TYPE_QUIET, .text = verdict->bytes},
                      width);
}

static void add_row(Drawing *drawing, const Rows *rows, const Row *row, const Words *labels,
                    Box box)
{
    Arena *arena = drawing->arena;
    const Numbers sides[] = {usable_samples(arena, &row->before),
                             usable_samples(arena, &row->after)};
    Extent extent;
    size_t beyond = find_extent(row, sides, &extent);
    PlotAxis x = plot_axis_of_values(arena, extent, row->unit, extent.high > 6 * extent.low, 6.5);
    Panel *panel = drawing_add_panel(drawing, box, x, plot_axis_of_lanes(arena, labels));
    draw_side(panel, &row->before, &sides[0], 0);
    draw_side(panel, &row->after, &sides[1], 1);

    Text verdict = text_new(arena);
    text_printf(&verdict, "%s%%, %s", format_change(row->ratio).text, phrase_verdict(arena, row));
    if (beyond)
        text_printf(&verdict, "; %zu off the scale", beyond);
    add_captions(drawing, rows, row, &verdict, box);
}

Drawing *plot_samples(Arena *arena, const Comparison *comparison, const Rows *ranked)
{
    Rows rows = {0};
    LIST_EACH (row, ranked)
        if (rows.count < MOST_PANELS && has_samples(*row))
            LIST_PUSH(arena, &rows, *row);
    if (!rows.count)
        return NULL;
    Words labels = {0};
    LIST_PUSH(arena, &labels, drawing_fit(arena, changes_side(comparison, false), WIDEST_LABEL));
    LIST_PUSH(arena, &labels, drawing_fit(arena, changes_side(comparison, true), WIDEST_LABEL));
    double left = drawing_margin_for(&labels);

    Drawing *drawing =
        drawing_new(arena, WIDTH, HEADER_HEIGHT + (double)rows.count * PITCH + 6,
                    ranked->count > 1 ? "Samples of the rows that matter most" : "Samples",
                    "A dot is a sample, a line the median, and a box the middle half");
    for (size_t i = 0; i < rows.count; i++)
        add_row(drawing, &rows, rows.items[i], &labels,
                (Box){left, HEADER_HEIGHT + 46 + (double)i * PITCH, RIGHT - left, PANEL_HEIGHT});
    return drawing;
}
