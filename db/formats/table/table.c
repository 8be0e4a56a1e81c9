/* Plain CSV, TSV and Markdown tables, long or wide. */
#include "common/base/random.h"
#include "common/base/text.h"
#include "common/base/units.h"
#include "common/model/names.h"
#include "db/formats/table/cell.h"
#include "db/formats/table/column_sides.h"
#include "db/formats/table/columns.h"
#include "db/formats/table/precision.h"

#include <string.h>

#define NAMELESS_BENCHMARK "table"

enum { SAMPLED_ROWS = 10000 };

/* The rows that make one run, or one for each side. As a rule that is all of them. */
typedef struct {
    Runs sides;
    Map processes;
} Part;

typedef struct {
    Reader *reader;
    Columns columns;
    Unit given_unit; /* by --unit */
    bool has_time;   /* in a column with a unit: then --unit would settle nothing that is shown */
    Precision precision;
    Map parts, rounds;
    const SheetRow *row;
    Part *part; /* the row's */
    Text key;   /* scratch */
} Table;

static PRINTF_LIKE(3, 4) bool fail(Table *table, const Column *column, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(table->reader->arena, format, arguments);
    va_end(arguments);
    return error_input(table->reader->error, "line %zu, column '%s': %s", table->row->line,
                       column->title, message);
}

static const char *cell_in_role(const Table *table, Role role)
{
    const Column *column = table->columns.in_role[role];
    return column ? record_cell(&table->row->cells, column->index) : "";
}

/* The number of `key` among those that the map has seen, in order of first appearance. */
static uint32_t number_key(Arena *arena, Map *map, const char *key)
{
    uint32_t *number = map_get(map, key);
    if (!number) {
        number = ARENA_NEW(arena, uint32_t);
        *number = (uint32_t)map->count;
        map_put(arena, map, arena_text(arena, key), number);
    }
    return *number;
}

/* The sides share each process's uid, which is what lets their rounds pair. */
static void add_process(const Table *table)
{
    const char *uid = random_uid(table->reader->arena);
    const char *commit = cell_in_role(table, ROLE_COMMIT), *date = cell_in_role(table, ROLE_DATE);
    LIST_EACH (side, &table->part->sides) {
        Run *run = *side;
        Process process = {
            arena_text(run->arena, uid), *date ? arena_text(run->arena, date) : NULL, {0}};
        if (*commit)
            properties_set(run->arena, &process.environment, ENV_COMMIT, commit);
        if (!run->processes.count) {
            run->commit = properties_get(&process.environment, ENV_COMMIT);
            run->created = process.started;
        } else if (!text_equal(run->commit, commit)) {
            run->commit = NULL;
        }
        LIST_PUSH(run->arena, &run->processes, process);
    }
}

/* A date alone marks no process where it may be each row's time stamp. */
static uint32_t find_process(Table *table)
{
    const Column *const *in_role = table->columns.in_role;
    const char *date =
        in_role[ROLE_PROCESS] || in_role[ROLE_COMMIT] ? "" : cell_in_role(table, ROLE_DATE);
    text_clear(&table->key);
    text_printf(&table->key, "%s\n%s\n%.*s", cell_in_role(table, ROLE_PROCESS),
                cell_in_role(table, ROLE_COMMIT), (int)strcspn(date, "T "), date);
    uint32_t process = number_key(table->reader->arena, &table->part->processes, table->key.bytes);
    if (process == table->part->sides.items[0]->processes.count)
        add_process(table);
    return process;
}

static int32_t find_round(Table *table)
{
    const char *round = cell_in_role(table, ROLE_ROUND);
    return *round ? (int32_t)number_key(table->reader->arena, &table->rounds, round) : NO_ROUND;
}

/* "1,024" and "1024.0" are the size 1024. Other digits stay, since "1.10" may be a version. */
static const char *axis_text(const Table *table, const Column *column, Cell *cell)
{
    const char *text = record_cell(&table->row->cells, column->index);
    Decimal decimal = table->columns.decimal ? table->columns.decimal : DECIMAL_POINT;
    *cell = cell_parse(text, decimal);
    if (column->texts || cell->kind != CELL_NUMBER || *cell->unit.base || cell->has_aside ||
        (cell->shows == DECIMAL_COMMA && decimal != DECIMAL_COMMA))
        return text;
    char *point = strchr(cell->plain, '.');
    if (point && point > cell->plain && !point[1 + strspn(point + 1, "0")])
        *point = '\0';
    return cell->plain;
}

static void add_axis(Table *table, Run *run, Axes *axes, const char *name, const char *text)
{
    if (axes)
        axes_add(run->arena, axes, name, text);
    else
        text_printf(&table->key, "/%s=%s", name, text);
}

/* Adds the row's axes to `axes`, or if that is NULL, to the name in the table's key. */
static void add_axes(Table *table, Run *run, const Column *value, Axes *axes)
{
    LIST_EACH (column, &table->columns.all) {
        Cell cell;
        const char *text = column->role == ROLE_AXIS ? axis_text(table, column, &cell) : "";
        if (*text)
            add_axis(table, run, axes, column->title, text);
    }
    if (value->variant)
        add_axis(table, run, axes, AXIS_VARIANT, value->variant);
}

static Case *find_case(Table *table, Run *run, const Column *value)
{
    const char *name =
        table->columns.in_role[ROLE_NAME] ? cell_in_role(table, ROLE_NAME) : NAMELESS_BENCHMARK;
    if (!*name) {
        fail(table, table->columns.in_role[ROLE_NAME], "the name is empty: give one in every row");
        return NULL;
    }
    text_clear(&table->key);
    text_add(&table->key, name);
    add_axes(table, run, value, NULL);
    Case *c = run_find_case(run, table->key.bytes);
    if (c || !reader_has_room(table->reader, run, table->key.bytes))
        return c;
    Axes axes = {0}, own = {0};
    c = run_add_case(run, table->key.bytes, name_to_axes(run->arena, name, &axes));
    add_axes(table, run, value, &own);
    LIST_EACH (axis, &own)
        if (!axes_find(&axes, axis->name))
            LIST_PUSH(run->arena, &axes, *axis);
    c->axes = axes;
    c->alias = own.count
                   ? arena_text(run->arena, name_in_any_order(table->reader->arena, name, &own))
                   : NULL;
    return c;
}

/* The cell's own unit, else its row's, else its heading's, else the user's. */
static bool choose_unit(Table *table, const Column *column, const Cell *cell, Unit *unit)
{
    const char *in_row = cell_in_role(table, ROLE_UNIT);
    *unit = cell->unit;
    if (*unit->base || (*in_row && unit_parse(in_row, unit)))
        return true;
    if (*in_row) {
        strncat(unit->base, in_row, sizeof unit->base - 1);
        return true;
    }
    bool in_heading = *column->heading.unit.base && !column->has_cell_units;
    *unit = in_heading || !*table->given_unit.base ? column->heading.unit : table->given_unit;
    return !column->has_cell_units || *table->given_unit.base || cell->number == 0 ||
           cell->kind == CELL_MISSING ||
           fail(table, column, "%s has no unit, though other cells have: add it, or give --unit",
                cell->plain);
}

static bool starts_with_any(const char *text, const char *const *starts)
{
    while (*starts && strncasecmp(text, *starts, strlen(*starts)) != 0)
        starts++;
    return *starts;
}

static Status status_of(const char *text)
{
    CellKind kind = cell_parse(text, DECIMAL_POINT).kind;
    if (kind == CELL_FAILED || starts_with_any(text, TEXTS("fail", "error", "crash", "timed out")))
        return STATUS_FAILED;
    if (kind == CELL_SKIPPED || starts_with_any(text, TEXTS("skip")))
        return STATUS_SKIPPED;
    return starts_with_any(text, TEXTS("wrong", "mismatch", "incorrect", "false"))
               ? STATUS_WRONG_OUTPUT
               : STATUS_OK;
}

/* A failure in words that we do not know would pass for a speed-up. */
static void warn_of_unknown_status(const Table *table)
{
    const char *text = cell_in_role(table, ROLE_STATUS);
    if (*text &&
        !starts_with_any(
            text, TEXTS("ok", "true", "yes", "pass", "succe", "done", "complete", "✓", "✅")) &&
        !status_of(text))
        reader_warn(table->reader,
                    "the status '%.*s' was taken for ok: if it is not, write failed or skipped",
                    (int)text_fit(text, 40), text);
}

static bool add_sample(Table *table, Run *run, Case *c, const Column *column, const Cell *cell)
{
    Unit unit;
    if (!choose_unit(table, column, cell, &unit))
        return false;
    const char *metric = cell_in_role(table, ROLE_METRIC);
    if (!*metric)
        metric = column->metric ? column->metric : unit_metric(unit.base);
    const Series *earlier = case_find_series(c, metric);
    if (earlier && !text_equal(earlier->unit, unit.base))
        return fail(table, column, "%s is in '%s' here, but in '%s' above: use one kind of unit",
                    c->name, unit.base, earlier->unit);
    Series *series = reader_series(table->reader, run, c, metric, unit.base);
    if (!series)
        return false;
    if (!*unit.base && (text_equal(metric, METRIC_TIME) || !table->has_time))
        notes_add_once(
            run->arena, &c->notes,
            (Note){NOTE_NO_UNIT,
                   .text =
                       "the values have no unit, so neither side is called faster: give --unit"});
    if (column->statistic && metric == column->metric)
        properties_set(run->arena, &c->attributes, ATTRIBUTE_TIME_STATISTIC, column->statistic);
    precision_observe(&table->precision, run, series, cell, unit);
    Sample sample = {cell->number * unit.scale, find_process(table), find_round(table)};
    LIST_PUSH(run->arena, &series->samples, sample);
    return true;
}

static bool read_value(Table *table, const Column *column)
{
    const char *text = record_cell(&table->row->cells, column->index);
    Cell cell = cell_parse(text, table->columns.decimal);
    if (cell.kind == CELL_TEXT)
        return fail(table, column, "'%s' is not a number, or one with a known unit", text);
    if (cell.kind == CELL_AMBIGUOUS)
        return fail(table, column, CELL_AMBIGUOUS_FORMAT, text);
    const char *status = cell_in_role(table, ROLE_STATUS),
               *reason = cell_in_role(table, ROLE_REASON);
    if (cell.kind == CELL_FAILED || cell.kind == CELL_SKIPPED)
        status = text;
    else if (!*text && !status_of(status))
        return true;

    int side =
        column->side != NO_SIDE ? column->side : side_of_word(cell_in_role(table, ROLE_SIDE));
    Run *run = table->part->sides.items[side == NO_SIDE ? 0 : side];
    Case *c = find_case(table, run, column);
    if (c && *status)
        case_set_status(run, c, status_of(status), *reason ? reason : status);
    /* "n/a" is kept as NaN, so that its row is accounted for. */
    bool has_value = cell.kind == CELL_NUMBER || (cell.kind == CELL_MISSING && !status_of(status));
    return c && (!has_value || add_sample(table, run, c, column, &cell));
}

static Part *add_part(Table *table)
{
    Reader *reader = table->reader;
    const Words *labels = &table->columns.sides;
    Part *part = ARENA_NEW(reader->arena, Part);
    do {
        Run *run = table->parts.count || part->sides.count ? run_new() : reader->run;
        if (run != reader->run)
            LIST_PUSH(reader->arena, &reader->sides, run);
        run->label = run->source = arena_text(run->arena, reader->run->source);
        if (labels->count)
            run->label = arena_text(run->arena, labels->items[part->sides.count]);
        LIST_PUSH(reader->arena, &part->sides, run);
    } while (part->sides.count < labels->count);
    return part;
}

static Part *find_part(Table *table)
{
    const char *commit = cell_in_role(table, ROLE_COMMIT), *date = cell_in_role(table, ROLE_DATE);
    text_clear(&table->key);
    if (table->reader->hints->is_import)
        text_add_slice(&table->key, *commit ? commit : date,
                       *commit ? strlen(commit) : strcspn(date, "T "));
    Part *part = map_get(&table->parts, table->key.bytes);
    if (!part) {
        Arena *arena = table->reader->arena;
        part = add_part(table);
        map_put(arena, &table->parts, arena_text(arena, table->key.bytes), part);
    }
    return part;
}

/* A spreadsheet's merged cells are saved as one value with blanks under it. */
static void warn_of_merged_cells(Reader *reader, const Sheet *sheet, const Column *first)
{
    if (first->role != ROLE_AXIS || (!first->texts && !first->numbers))
        return;
    LIST_EACH (row, &sheet->rows) {
        if (!*row->cells.items[0]) {
            reader_warn(reader,
                        "line %zu has no '%s', and does not take the one above: if it should, "
                        "write it in every row",
                        row->line, first->title);
            return;
        }
    }
}

static bool recognise(const Reader *reader)
{
    Header header;
    return reader->head->final && sheet_find(reader, &header);
}

/* The first rows show well enough what names a case, and save surveying millions. */
static bool check_case_count(Reader *reader, const Sheet *sheet)
{
    Sheet start = *sheet;
    start.rows.count = SAMPLED_ROWS;
    Columns columns;
    return columns_interpret(reader, &start, &columns) &&
           (columns_count_cases(&columns, sheet) <= MOST_CASES ||
            reader_fail_too_many_cases(reader));
}

/* Rows may be repeats of a few cases, so it is not they that are limited. */
static bool read_rows(Reader *reader, Sheet *sheet)
{
    for (size_t most = MOST_CASES + 1; sheet_read(reader, sheet, most); most *= 2) {
        if (sheet->rows.count < most)
            return true;
        if (!check_case_count(reader, sheet))
            return false;
    }
    return false;
}

static bool read_file(Reader *reader)
{
    Sheet sheet = sheet_open(reader);
    Table table = {.reader = reader,
                   .given_unit = NO_UNIT,
                   .precision.arena = reader->arena,
                   .key = text_new(reader->arena)};
    if (!read_rows(reader, &sheet) || !columns_interpret(reader, &sheet, &table.columns))
        return false;
    if (reader->hints->unit)
        unit_parse(reader->hints->unit, &table.given_unit);
    LIST_EACH (column, &table.columns.all)
        table.has_time |=
            column->role == ROLE_VALUE && text_equal(column->heading.unit.base, UNIT_SECONDS);
    warn_of_merged_cells(reader, &sheet, table.columns.all.items);
    reader->run->processes.count = 0; /* the rows say what processes there are */
    LIST_EACH (row, &sheet.rows) {
        table.row = row;
        table.part = find_part(&table);
        find_process(&table);
        warn_of_unknown_status(&table);
        LIST_EACH (column, &table.columns.all)
            if (column->role == ROLE_VALUE && !read_value(&table, column))
                return false;
    }
    precision_apply(&table.precision, &reader->sides);
    LIST_EACH (side, &reader->sides)
        if (!(*side)->cases.count && reader->sides.count > 1 && table.parts.count == 1)
            return error_input(reader->error, "the side '%s' has no values", (*side)->label);
    return true;
}

const InputFormat table_format = {"a CSV, TSV or Markdown table with headings", recognise,
                                  read_file};
