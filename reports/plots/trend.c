#include "reports/plots/plots.h"

#include "common/base/text.h"
#include "reports/history/wording.h"

enum { WIDTH = USUAL_WIDTH, LEFT = 78, RIGHT = WIDTH - 34, TOP = HEADER_HEIGHT + 26 };
enum { PANEL_HEIGHT = 220, CAPTIONS_TOP = TOP + PANEL_HEIGHT + 40, MOST_CAPTIONS = 6 };
enum { MOST_GAPS = 3, WIDEST_TICK = 80 };
/* More readings than this are only a line. */
enum { FEW_READINGS = 60 };

/* An outlier beyond this share of the other readings' span is drawn at the edge: one stall must not
 * squeeze them into a line. */
static const double FENCE = 0.5;

static double turn_of(const Trend *trend, size_t reading)
{
    return trend->readings.items[reading].turn;
}

/* Gives the number of readings that lie beyond it. */
static size_t find_extent(const Trend *trend, Extent *extent)
{
    Extent usual = EXTENT_EMPTY;
    LIST_EACH (reading, &trend->readings)
        if (!reading->is_outlier)
            extent_add(&usual, reading->value);
    LIST_EACH (shift, &trend->shifts)
        if (shift->kind == SHIFT_UNCONFIRMED)
            extent_add(&usual, shift->after);
    double reach = fmax(FENCE * (usual.high - usual.low), 0.05 * fabs(usual.high));
    size_t beyond = 0;
    *extent = usual;
    LIST_EACH (reading, &trend->readings) {
        if (reading->value < usual.low - reach || reading->value > usual.high + reach)
            beyond++;
        else
            extent_add(extent, reading->value);
    }
    return beyond;
}

/* The ticks have days, unless the first and the last are one: then commits tell the runs apart. */
static PlotAxis plot_axis_of_runs(Arena *arena, const History *history, const Machine *machine)
{
    const Point *points = history->points.items;
    size_t last = machine->points.count - 1, gaps = last < MOST_GAPS ? last : MOST_GAPS;
    const char *first_day = wording_day(arena, &points[machine->points.items[0]]);
    const char *last_day = wording_day(arena, &points[machine->points.items[last]]);
    bool by_day = *first_day && *last_day && !text_equal(first_day, last_day);
    double margin = fmax(0.5, 0.02 * (double)last);
    PlotAxis axis = {.from = -margin, .to = (double)last + margin};
    for (size_t i = 0; i <= gaps; i++) {
        size_t turn = i ? (i * last + gaps / 2) / gaps : 0;
        const Point *point = &points[machine->points.items[turn]];
        const char *label =
            by_day ? wording_day(arena, point) : wording_point(arena, history, point);
        LIST_PUSH(arena, &axis.ticks, (Tick){(double)turn, drawing_fit(arena, label, WIDEST_TICK)});
    }
    return axis;
}

/* The line passes over outliers, which would turn it into a comb. */
static void draw_readings(Panel *panel, const Trend *trend)
{
    Layer *trail = panel_add_layer(panel, SHAPE_LINE, INK_TRAIL, NULL);
    Layer *runs = panel_add_layer(panel, SHAPE_SPECKS, INK_SAME, "run");
    Layer *outliers = panel_add_layer(panel, SHAPE_MARKS, INK_UNSURE, "outlier");
    LIST_EACH (reading, &trend->readings) {
        panel_add_point(panel, reading->is_outlier ? outliers : trail, reading->turn,
                        reading->value);
        if (!reading->is_outlier && trend->readings.count <= FEW_READINGS)
            panel_add_point(panel, runs, reading->turn, reading->value);
    }
    Layer *failures = panel_add_layer(panel, SHAPE_MARKS, INK_FAILED, "failed");
    LIST_EACH (failure, &trend->failures)
        if (failure->status != STATUS_SKIPPED)
            panel_add_point(panel, failures, failure->turn,
                            trend->better == BETTER_HIGHER ? -INFINITY : INFINITY);
}

static void draw_levels(Panel *panel, const Trend *trend)
{
    Layer *line = panel_add_layer(panel, SHAPE_LINE, INK_AFTER, NULL);
    LIST_EACH (segment, &trend->segments)
        panel_add_segment(panel, line,
                          (PlotPoint){turn_of(trend, segment->first) - 0.5, segment->from},
                          (PlotPoint){turn_of(trend, segment->end - 1) + 0.5, segment->to});
}

static Ink ink_of(const Shift *shift)
{
    if (shift->kind == SHIFT_UNCONFIRMED)
        return INK_UNSURE;
    return shift->verdict == VERDICT_REGRESSED  ? INK_WORSE
           : shift->verdict == VERDICT_IMPROVED ? INK_BETTER
                                                : INK_CHANGED;
}

/* Drift shades the runs that it spans, and goes behind them. Gives the key for its caption. */
static const Layer *draw_drift(Panel *panel, const Trend *trend, const Shift *drift)
{
    panel_add_rectangle(panel, INK_CROSSOVER, NULL,
                        (PlotPoint){turn_of(trend, drift->reading), -INFINITY},
                        (PlotPoint){INFINITY, INFINITY});
    return panel->layers.items[panel->layers.count - 1];
}

static const Layer *draw_step(Panel *panel, const Trend *trend, const Shift *shift)
{
    double turn = turn_of(trend, shift->reading);
    panel_add_segment(panel, panel_add_layer(panel, SHAPE_DASHES, ink_of(shift), NULL),
                      (PlotPoint){turn - 0.5, -INFINITY}, (PlotPoint){turn - 0.5, INFINITY});
    Layer *mark = panel_add_layer(panel, SHAPE_MARKS, ink_of(shift), NULL);
    panel_add_point(panel, mark, turn, shift->after);
    return mark;
}

static const char *caption_of(Arena *arena, ShiftWords words)
{
    return arena_format(arena, "%s %s %s%s%s", words.verdict,
                        *words.change ? words.change : words.values, words.when,
                        *words.remark ? ", " : "", words.remark);
}

/* Of too many shifts the newest are listed, after a line that counts the others. */
static void add_captions(Drawing *drawing, const History *history, const Trend *trend,
                         const Layer *const *keys)
{
    Arena *arena = drawing->arena;
    size_t count = trend->shifts.count, first = count > MOST_CAPTIONS ? count - MOST_CAPTIONS : 0;
    for (size_t i = first; i < count; i++) {
        Label label = {PAGE_MARGIN, .y = CAPTIONS_TOP + (double)(i - first) * LINE_HEIGHT};
        if (first && i == first) {
            label.typeface = TYPE_QUIET;
            label.text = arena_format(arena, "After %zu earlier changes:", first + 1);
        } else {
            label.key = keys[i];
            label.text =
                caption_of(arena, wording_shift(arena, history, trend, &trend->shifts.items[i]));
        }
        drawing_add_label(drawing, label, WIDTH - 3 * PAGE_MARGIN);
    }
}

static const char *subtitle_of(Arena *arena, const History *history, const Trend *trend,
                               size_t off_the_scale)
{
    Text text = text_new(arena);
    size_t runs = trend->readings.count;
    const char *machine = wording_machine(arena, trend->machine);
    text_printf(&text, "%zu run%s of %s%s%s", runs, plural(runs), history->label,
                *machine ? ", on " : "", machine);
    if (off_the_scale)
        text_printf(&text, "; %zu off the scale", off_the_scale);
    return text.bytes;
}

Drawing *plot_trend(Arena *arena, const History *history, const Trend *trend)
{
    if (!trend->readings.count)
        return NULL;
    Extent extent;
    size_t beyond = find_extent(trend, &extent), shifts = trend->shifts.count;
    size_t captions = shifts < MOST_CAPTIONS ? shifts : MOST_CAPTIONS;
    Drawing *drawing =
        drawing_new(arena, WIDTH, CAPTIONS_TOP + (double)captions * LINE_HEIGHT,
                    wording_trend(arena, trend), subtitle_of(arena, history, trend, beyond));
    Panel *panel = drawing_add_panel(
        drawing, (Box){LEFT, TOP, RIGHT - LEFT, PANEL_HEIGHT},
        plot_axis_of_runs(arena, history, trend->machine),
        plot_axis_of_values(arena, extent, trend->unit, extent.high > 6 * extent.low, 8));

    const Layer **keys = arena_array(arena, shifts, sizeof *keys);
    for (size_t i = 0; i < shifts; i++)
        if (trend->shifts.items[i].kind == SHIFT_DRIFT)
            keys[i] = draw_drift(panel, trend, &trend->shifts.items[i]);
    draw_readings(panel, trend);
    draw_levels(panel, trend);
    for (size_t i = 0; i < shifts; i++)
        if (!keys[i])
            keys[i] = draw_step(panel, trend, &trend->shifts.items[i]);
    drawing_add_legend(drawing, 0, LEFT, TOP - 12);
    add_captions(drawing, history, trend, keys);
    return drawing;
}
