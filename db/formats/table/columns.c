#include "db/formats/table/columns.h"

#include "common/base/text.h"
#include "common/base/units.h"
#include "db/formats/table/cell.h"
#include "db/formats/table/column_sides.h"
#include "db/formats/table/column_values.h"

#include <math.h>
#include <string.h>

static const char *const role_titles[ROLE_COUNT][4] = {
    [ROLE_NAME] = {"benchmark", "name"},
    [ROLE_PROCESS] = {"launch"},
    [ROLE_ROUND] = {"round"},
    [ROLE_COMMIT] = {"commit"},
    [ROLE_DATE] = {"date"},
    [ROLE_METRIC] = {"metric"},
    [ROLE_UNIT] = {"unit", "units"},
    [ROLE_STATUS] = {"status", "correct", "passed"},
    [ROLE_REASON] = {"reason"},
};

static void count_cells(const Sheet *sheet, Column *column)
{
    LIST_EACH (row, &sheet->rows) {
        Cell cell = cell_parse(record_cell(&row->cells, column->index), DECIMAL_UNKNOWN);
        column->texts += cell.kind == CELL_TEXT;
        column->numbers += cell_is_numeric(&cell);
        column->has_fractions |= cell.kind == CELL_AMBIGUOUS ? cell.shows == DECIMAL_POINT
                                                             : fmod(fabs(cell.number), 1) > 0;
        if (*cell.unit.base && !*column->heading.unit.base) {
            column->heading.unit = cell.unit;
            column->has_cell_units = true;
        }
    }
}

static bool names_both_sides(const Sheet *sheet, const Column *column)
{
    bool seen[2] = {false, false};
    LIST_EACH (row, &sheet->rows) {
        int side = side_of_word(record_cell(&row->cells, column->index));
        if (side == NO_SIDE)
            return false;
        seen[side] = true;
    }
    return seen[0] && seen[1];
}

/* "thread(s)" and "pad_s" only look like seconds, and "sparsity (%)" is more often a setting. */
static bool has_measured_unit(const Column *column)
{
    const Heading *heading = &column->heading;
    if (text_equal(heading->unit.base, UNIT_SECONDS) && heading->unit.scale == 1 &&
        !column->has_cell_units && !strcasestr(column->title, "sec") &&
        !strstr(column->title, " (s)"))
        return column->has_fractions || heading_names_time(heading);
    return heading_is_measured(heading) && !text_equal(heading->unit.base, "%");
}

static Role role_of(const Reader *reader, const Sheet *sheet, const Columns *columns,
                    const Column *column)
{
    LIST_EACH (title, &reader->hints->ignored)
        if (strcasecmp(*title, column->title) == 0)
            return ROLE_IGNORED;
    for (Role role = ROLE_NAME; role < ROLE_COUNT; role++)
        if (text_is_among(column->title, role_titles[role]) && !columns->in_role[role])
            return role;
    if (reader->hints->wants_sides && !reader->hints->columns.count &&
        !columns->in_role[ROLE_SIDE] && names_both_sides(sheet, column))
        return ROLE_SIDE;
    if (!*column->title) /* a data frame's index, or else a corner left empty above the names */
        return column->texts && !column->index ? ROLE_NAME : ROLE_IGNORED;
    if (heading_is_remark(column->title) || heading_is(column->title, "timestamp") ||
        (text_is_among(column->title, TEXTS("rep", "repetition", "trial")) && !column->texts))
        return ROLE_IGNORED;
    return has_measured_unit(column) && (column_holds_numbers(column) || !column->texts)
               ? ROLE_VALUE
               : ROLE_AXIS;
}

static void list_columns(const Reader *reader, const Sheet *sheet, Columns *columns)
{
    const Words *titles = &sheet->header.headings;
    for (size_t i = 0; i < titles->count; i++)
        LIST_PUSH(reader->arena, &columns->all,
                  (Column){i, titles->items[i], heading_parse(reader->arena, titles->items[i]),
                           .side = NO_SIDE});
    LIST_EACH (column, &columns->all) {
        count_cells(sheet, column);
        column->role = role_of(reader, sheet, columns, column);
        columns->in_role[column->role] = column;
    }
}

/* Beside another time, whole numbers under "sleep_us" are what was asked for, not what it took. */
static void keep_timed_settings(Columns *columns)
{
    bool has_later_time = false;
    for (Column *column = columns->all.items + columns->all.count; column-- > columns->all.items;) {
        if (column->role != ROLE_VALUE || !text_equal(column->heading.unit.base, UNIT_SECONDS))
            continue;
        if (has_later_time && !column->has_fractions && column->heading.words.count == 1 &&
            heading_has(&column->heading, TEXTS("sleep", "spin", "delay", "timeout", "interval",
                                                "period", "budget", "deadline")))
            column->role = ROLE_AXIS;
        has_later_time = true;
    }
}

static Column *find_column(Arena *arena, Columns *columns, const char *title)
{
    LIST_EACH (column, &columns->all)
        if (strcasecmp(column->title, title) == 0)
            return column;
    LIST_EACH (column, &columns->all) /* the title without its unit */
        if (strcasecmp(words_join(arena, &column->heading.words, " "), title) == 0)
            return column;
    return NULL;
}

static bool take_named_columns(Reader *reader, const Sheet *sheet, Columns *columns)
{
    LIST_EACH (column, &columns->all)
        if (column->role == ROLE_VALUE)
            column->role = ROLE_IGNORED;
    LIST_EACH (title, &reader->hints->columns) {
        Column *column = find_column(reader->arena, columns, *title);
        if (!column) {
            error_choice(reader->error, "column", *title, &sheet->header.headings);
            return error_locate(reader->error, "--columns");
        }
        column->role = ROLE_VALUE;
        if (reader->hints->wants_sides) {
            column->side = (int)columns->sides.count;
            column->heading.words.count = 0;
            LIST_PUSH(reader->arena, &columns->sides, column->title);
        }
    }
    return true;
}

static bool names_values(const Column *column)
{
    return heading_names_time(&column->heading) || text_equal(column->heading.unit.base, "%") ||
           heading_has(&column->heading, TEXTS("value", "result", "score", "throughput",
                                               "bandwidth", "mean", "median", "avg"));
}

static bool has_fractions(const Column *column)
{
    return column->has_fractions && column->index > 0;
}

static bool promote(Columns *columns, bool (*qualifies)(const Column *))
{
    bool found = false;
    LIST_EACH (column, &columns->all) {
        if (column->role == ROLE_AXIS && column_holds_numbers(column) && qualifies(column)) {
            column->role = ROLE_VALUE;
            found = true;
        }
    }
    return found;
}

static bool names_time(const Column *column)
{
    return heading_names_time(&column->heading);
}

/* A bare "time" beside "GB/s" holds values too. Beside "time (ms)" it is more likely a setting. */
static void take_bare_times(Columns *columns)
{
    LIST_EACH (column, &columns->all)
        if (column->role == ROLE_VALUE && text_equal(column->heading.unit.base, UNIT_SECONDS))
            return;
    promote(columns, names_time);
}

static Words titles_of_values(Arena *arena, const Columns *columns)
{
    Words titles = {0};
    LIST_EACH (column, &columns->all)
        if (column->role == ROLE_VALUE)
            LIST_PUSH(arena, &titles, column->title);
    return titles;
}

/* With no unit anywhere: the columns whose headings say so, else those with fractions, else the
 * last. The user is told of a guess. */
static bool guess_values(Reader *reader, Columns *columns)
{
    if (promote(columns, names_values))
        return true;
    Column *last = &columns->all.items[columns->all.count - 1];
    if (!promote(columns, has_fractions) && last->role == ROLE_AXIS && column_holds_numbers(last))
        last->role = ROLE_VALUE;
    Words titles = titles_of_values(reader->arena, columns);
    if (!titles.count)
        return error_input(reader->error, "no column of this table holds values: head one with its "
                                          "unit, as in 'time (ms)', or name it with --columns");
    reader_warn(reader,
                "no heading has a unit, so the values were taken from '%s'; --columns names "
                "others",
                words_join(reader->arena, &titles, "', '"));
    return true;
}

static size_t count_distinct(const Sheet *sheet, const Columns *columns, bool (*counts)(Role))
{
    Arena *arena = arena_new();
    Map seen = {0};
    Text key = text_new(arena);
    LIST_EACH (row, &sheet->rows) {
        text_clear(&key);
        LIST_EACH (column, &columns->all) {
            if (counts(column->role)) {
                text_add(&key, record_cell(&row->cells, column->index));
                text_add(&key, "\n");
            }
        }
        map_put(arena, &seen, arena_text(arena, key.bytes), row);
    }
    arena_free(arena);
    return seen.count;
}

static bool names_case(Role role)
{
    return role == ROLE_NAME || role == ROLE_AXIS;
}

static bool names_row(Role role)
{
    return role != ROLE_VALUE && role != ROLE_IGNORED;
}

size_t columns_count_cases(const Columns *columns, const Sheet *sheet)
{
    return count_distinct(sheet, columns, names_case);
}

/* Leaves an axis out, and gives whether some rows can now no longer be told apart. */
static bool ignore_axis(const Sheet *sheet, const Columns *columns, Column *axis)
{
    size_t distinct = count_distinct(sheet, columns, names_row);
    axis->role = ROLE_IGNORED;
    return count_distinct(sheet, columns, names_row) < distinct;
}

static bool is_derived(const Column *column)
{
    return (column->has_fractions && heading_names_spread(&column->heading)) ||
           column_compares_sides(column) || text_equal(column->title, "%") ||
           heading_has(&column->heading,
                       TEXTS("speedup", "relative", "ratio", "change", "delta", "diff",
                             "improvement", "noise", "stddev", "std", "stdev", "cv", "Δ", "Δ%",
                             "difference", "faster", "slower", "gain", "vs"));
}

/* As axes, remarks on the values and other unnamed measurements would keep rows from matching. */
static void ignore_false_axes(Reader *reader, const Sheet *sheet, Columns *columns)
{
    bool after_values = false;
    LIST_EACH (column, &columns->all) {
        after_values |= column->role == ROLE_VALUE;
        if (column->role == ROLE_AXIS && after_values && is_derived(column))
            column->role = ROLE_IGNORED;
        if (column->role == ROLE_AXIS && after_values &&
            heading_has(&column->heading, TEXTS("iterations", "samples")) &&
            ignore_axis(sheet, columns, column))
            reader_warn(reader,
                        "rows that differ only in '%s' were taken for repeats: if it is a setting, "
                        "move it left of the values",
                        column->title);
    }
    if (!reader->hints->columns.count)
        return;
    for (Column *column = columns->all.items + columns->all.count;
         column-- > columns->all.items + 1;)
        if (column->role == ROLE_AXIS && has_fractions(column) &&
            ignore_axis(sheet, columns, column))
            column->role = ROLE_AXIS; /* it tells rows apart, and so is an axis after all */
}

static bool check_titles(Reader *reader, const Sheet *sheet, const Columns *columns)
{
    const Words *titles = &sheet->header.headings;
    LIST_EACH (column, &columns->all)
        for (size_t i = 0; column->role <= ROLE_VALUE && i < column->index; i++)
            if (text_equal(titles->items[i], column->title))
                return error_input(reader->error,
                                   "line %zu: two columns are headed '%s': rename one",
                                   sheet->header.line + 1, column->title);
    return true;
}

bool columns_interpret(Reader *reader, const Sheet *sheet, Columns *columns)
{
    const Hints *hints = reader->hints;
    *columns = (Columns){0};
    list_columns(reader, sheet, columns);
    keep_timed_settings(columns);
    if (columns->in_role[ROLE_SIDE])
        columns->sides = words_split(reader->arena, "before,after", ',');
    else if (!hints->columns.count)
        columns_take_sides(reader, columns);
    else if (!take_named_columns(reader, sheet, columns))
        return false;
    if (!titles_of_values(reader->arena, columns).count && !guess_values(reader, columns))
        return false;
    if (!hints->columns.count && !columns->sides.count)
        take_bare_times(columns);
    ignore_false_axes(reader, sheet, columns);
    columns_name_metrics(reader->arena, columns);
    columns->decimal = hints->decimal ? hints->decimal : columns_settle_decimal(columns, sheet);
    return check_titles(reader, sheet, columns);
}
