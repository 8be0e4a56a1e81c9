#include "reports/grid.h"

#include "common/text.h"
#include "reports/phrases.h"

#include <math.h>

size_t footnotes_number(Arena *arena, Footnotes *footnotes, const char *note)
{
    size_t *number = map_get(&footnotes->numbers, note);
    if (!number) {
        LIST_PUSH(arena, &footnotes->notes, note);
        number = ARENA_NEW(arena, size_t);
        *number = footnotes->notes.count;
        map_put(arena, &footnotes->numbers, note, number);
    }
    return *number;
}

/* What a cell may need to know. */
typedef struct {
    Arena *arena;
    const Row *row;
    const Run *after;
    const char *axis;
} Place;

typedef const char *CellWriter(Place place);

static const char *name_cell(Place place)
{
    return place.row->subject->name;
}

static const char *axis_cell(Place place)
{
    const Axis *axis = axes_find(&place.row->subject->axes, place.axis);
    return axis ? axis_display(place.arena, axis) : "";
}

/* A row's two values share the smaller one's prefix, unless they are too far apart for that. */
static const char *value_cell(Place place, const Measure *measure)
{
    if (isnan(measure->value))
        return "-";
    double smaller = fmin(fabs(place.row->before.value), fabs(place.row->after.value));
    const char *unit = measure->series->unit;
    Scale scale = scale_for(smaller, unit);
    if (smaller == 0 || fabs(measure->value) >= 1e5 * scale.divisor)
        scale = scale_for(measure->value, unit);
    return arena_text(place.arena, format_scaled(measure->value, unit, scale).text);
}

static const char *before_cell(Place place)
{
    return value_cell(place, &place.row->before);
}

static const char *after_cell(Place place)
{
    return value_cell(place, &place.row->after);
}

static const char *change_cell(Place place)
{
    if (isnan(place.row->ratio))
        return "";
    return arena_format(place.arena, "%s%%", format_change(place.row->ratio).text);
}

static const char *interval_cell(Place place)
{
    if (isnan(place.row->ratio))
        return "";
    return arena_format(place.arena, "[%s, %s]", format_change(place.row->low).text,
                        format_change(place.row->high).text);
}

static const char *verdict_cell(Place place)
{
    return phrase_verdict(place.arena, place.row);
}

/* The after side's work in a second, or nothing if the row is not its time. */
static Work work_per_second(const Row *row)
{
    const Measure *after = &row->after;
    if (isnan(after->value) || !text_equal(row->metric, METRIC_TIME) ||
        !text_equal(after->series->unit, UNIT_SECONDS))
        return (Work){0};
    Work work = after->source->work;
    return (Work){work.bytes / after->value, work.flops / after->value, work.items / after->value,
                  work.item_name};
}

static const char *rate_cell(Place place, double rate, const char *unit)
{
    return rate > 0 ? arena_text(place.arena, format_value(rate, unit).text) : "";
}

static const char *bandwidth_cell(Place place)
{
    return rate_cell(place, work_per_second(place.row).bytes, UNIT_BYTES_PER_SECOND);
}

static const char *peak_cell(Place place)
{
    double bandwidth = work_per_second(place.row).bytes;
    double share =
        bandwidth > 0 ? bandwidth / environment_number(place.after, ENV_PEAK_BANDWIDTH) : 0;
    return share > 0 ? arena_format(place.arena, "%.0f%%", 100 * share) : "";
}

static const char *flops_cell(Place place)
{
    return rate_cell(place, work_per_second(place.row).flops, UNIT_FLOPS);
}

static const char *items_cell(Place place)
{
    return rate_cell(place, work_per_second(place.row).items, UNIT_PER_SECOND);
}

static void add_column(Grid *grid, Place place, const Rows *rows, Column column, CellWriter *write)
{
    bool has_text = false;
    column.cells = arena_array(place.arena, rows->count, sizeof *column.cells);
    for (size_t i = 0; i < rows->count; i++) {
        place.row = rows->items[i];
        column.cells[i] = write(place);
        has_text |= *column.cells[i] != '\0';
    }
    if (has_text)
        LIST_PUSH(place.arena, grid, column);
}

static bool is_numeric(const Rows *rows, const char *name)
{
    LIST_EACH (row, rows) {
        const Axis *axis = axes_find(&(*row)->subject->axes, name);
        if (axis && isnan(axis->number))
            return false;
    }
    return true;
}

static const char *item_name(const Rows *rows)
{
    LIST_EACH (row, rows)
        if (work_per_second(*row).item_name)
            return work_per_second(*row).item_name;
    return "items";
}

Grid grid_build(Arena *arena, const Comparison *comparison, const Section *section)
{
    const Rows *rows = &section->rows;
    Place place = {.arena = arena, .after = comparison->after.run};
    Grid grid = {0};
    if (!section->benchmark)
        add_column(&grid, place, rows, (Column){COLUMN_LABEL, "name", false, NULL}, name_cell);
    LIST_EACH (axis, &section->varying) {
        place.axis = *axis;
        add_column(&grid, place, rows, (Column){COLUMN_LABEL, *axis, is_numeric(rows, *axis), NULL},
                   axis_cell);
    }
    const struct {
        ColumnKind kind;
        const char *heading;
        CellWriter *write;
    } results[] = {
        {COLUMN_VALUE, "before", before_cell},
        {COLUMN_VALUE, "after", after_cell},
        {COLUMN_CHANGE, "change", change_cell},
        {COLUMN_INTERVAL, "95% interval", interval_cell},
        {COLUMN_VERDICT, "verdict", verdict_cell},
        {COLUMN_RATE, "bandwidth", bandwidth_cell},
        {COLUMN_RATE, "of peak", peak_cell},
        {COLUMN_RATE, "compute", flops_cell},
        {COLUMN_RATE, item_name(rows), items_cell},
    };
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        ColumnKind kind = results[i].kind;
        add_column(&grid, place, rows,
                   (Column){kind, results[i].heading, kind != COLUMN_VERDICT, NULL},
                   results[i].write);
    }
    return grid;
}
