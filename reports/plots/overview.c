#include "reports/plots/plots.h"

#include "common/base/text.h"
#include "reports/layout/phrases.h"
#include "reports/plots/changes.h"

enum { MOST_LANES = 20, WIDEST_NAME = 220, MOST_MARKS_IN_LANE = 400 };
enum { WIDTH = USUAL_WIDTH, RIGHT = WIDTH - 40, TOP = HEADER_HEIGHT + 26, FOOT = 34 };

/* The rows that are drawn level with one name. */
typedef struct {
    Groups groups;
    Words names;
} Lanes;

static bool can_be_drawn(const Row *row, const Row *model)
{
    return (!isnan(row->ratio) && row->better == model->better) || row->verdict == VERDICT_FAILED;
}

static Lanes lanes_by_row(Arena *arena, const Rows *rows)
{
    bool brief = false;
    LIST_EACH (row, rows)
        brief |= drawing_text_width((*row)->subject->name) > WIDEST_NAME;
    Lanes lanes = {0};
    LIST_EACH (row, rows) {
        const Case *subject = (*row)->subject;
        groups_add(arena, &lanes.groups, subject->name, *row);
        LIST_PUSH(arena, &lanes.names, brief ? phrase_apart(arena, rows, subject) : subject->name);
    }
    return lanes;
}

/* The last lane takes all the benchmarks that remain. */
static Lanes lanes_by_benchmark(Arena *arena, const Rows *rows)
{
    Lanes lanes = {0};
    LIST_EACH (row, rows)
        groups_add(arena, &lanes.groups, (*row)->subject->benchmark, *row);
    Rows **lists = lanes.groups.lists.items;
    size_t count = lanes.groups.lists.count, own = count > MOST_LANES ? MOST_LANES - 1 : count;
    for (size_t i = 0; i < own; i++)
        LIST_PUSH(arena, &lanes.names, lists[i]->items[0]->subject->benchmark);
    if (own < count)
        LIST_PUSH(arena, &lanes.names, arena_format(arena, "%zu others", count - own));
    for (size_t i = own + 1; i < count; i++)
        LIST_EACH (row, lists[i])
            LIST_PUSH(arena, lists[own], *row);
    return lanes;
}

/* A crowd is spread across its lane, and each verdict in it is thinned from its worst row on. */
static void draw_lane(Changes *changes, const Rows *rows, double lane, bool with_intervals)
{
    size_t stride = 1 + rows->count / MOST_MARKS_IN_LANE, seen[VERDICT_COUNT] = {0};
    for (size_t i = 0; i < rows->count; i++)
        if (seen[rows->items[i]->verdict]++ % stride == 0)
            changes_add(changes, rows->items[i], lane + 0.3 * scatter(i / stride), with_intervals);
}

static Drawing *draw_lanes(Arena *arena, const Comparison *comparison, const Rows *rows,
                           const Row *model)
{
    Extent ratios = EXTENT_EMPTY;
    LIST_EACH (row, rows) {
        Row drawn = **row;
        if (rows->count > MOST_LANES) /* crowds have no intervals */
            drawn.low = drawn.high = drawn.ratio;
        extent_add_change(&ratios, &drawn);
    }
    Lanes lanes = (rows->count <= MOST_LANES ? lanes_by_row : lanes_by_benchmark)(arena, rows);
    LIST_EACH (name, &lanes.names)
        *name = drawing_fit(arena, *name, WIDEST_NAME);
    size_t count = lanes.names.count;
    double left = drawing_margin_for(&lanes.names);
    double pitch = count == rows->count ? 24 : fmax(24, fmin(440 / (double)count, 110));
    double height = ((double)count + 0.2) * pitch;

    const char *subject =
        rows->count == 1 ? model->subject->name : arena_format(arena, "%zu cases", rows->count);
    const char *title = arena_format(arena, "Change in %s: %s", model->metric, subject);
    Drawing *drawing = drawing_new(arena, WIDTH, TOP + height + FOOT, title,
                                   changes_subtitle(arena, comparison, NULL));
    Panel *panel =
        drawing_add_panel(drawing, (Box){left, TOP, RIGHT - left, height},
                          plot_axis_of_changes(arena, ratios, model, (RIGHT - left) / 80),
                          plot_axis_of_lanes(arena, &lanes.names));
    Changes changes = changes_begin(panel, true, model);
    for (size_t i = 0; i < count; i++)
        draw_lane(&changes, lanes.groups.lists.items[i], (double)i, rows->count <= MOST_LANES);
    drawing_add_legend(drawing, 0, left, TOP - 12);
    return drawing;
}

Drawing *plot_overview(Arena *arena, const Comparison *comparison, const Rows *ranked)
{
    const Row *model = NULL;
    LIST_EACH (row, ranked)
        if (!model && !isnan((*row)->ratio))
            model = *row;
    if (!model)
        return NULL;
    Rows rows = {0};
    LIST_EACH (row, ranked)
        if (can_be_drawn(*row, model))
            LIST_PUSH(arena, &rows, *row);
    return draw_lanes(arena, comparison, &rows, model);
}
