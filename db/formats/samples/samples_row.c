#include "db/formats/samples/samples_row.h"

#include "common/base/text.h"
#include "common/base/units.h"
#include "common/model/terms.h"
#include "common/output/csv_cell.h"
#include "db/formats/samples/escape.h"

#include <math.h>
#include <string.h>

typedef enum { TEXT, NUMBER, AMOUNT, FLAG, STATUS, BETTER, WORD_LIST, PROPERTIES, AXES } Kind;

#define AT(member) offsetof(SamplesRow, member)

static const struct Column {
    const char *heading;
    Kind kind;
    size_t offset;
} columns[] = {
    {"name", TEXT, AT(c.name)},
    {"metric", TEXT, AT(series.metric)},
    {"value", NUMBER, AT(value)},
    {"unit", TEXT, AT(series.unit)},
    {"launch", TEXT, AT(process.uid)},
    {"round", NUMBER, AT(round)},
    {"status", STATUS, AT(c.status)},
    {"reason", TEXT, AT(c.reason)},
    {"better", BETTER, AT(series.better)},
    {"summary_median", NUMBER, AT(median)},
    {"summary_mean", NUMBER, AT(mean)},
    {"summary_deviation", NUMBER, AT(deviation)},
    {"summary_count", NUMBER, AT(count)},
    {"benchmark", TEXT, AT(c.benchmark)},
    {"axes", AXES, AT(c.axes)},
    {"alias", TEXT, AT(c.alias)},
    {"variant", TEXT, AT(c.variant)},
    {"timer", TEXT, AT(c.timer)},
    {"on_gpu", FLAG, AT(c.on_gpu)},
    {"bytes", AMOUNT, AT(c.work.bytes)},
    {"flops", AMOUNT, AT(c.work.flops)},
    {"items", AMOUNT, AT(c.work.items)},
    {"item_name", TEXT, AT(c.work.item_name)},
    {"attributes", PROPERTIES, AT(c.attributes)},
    {"notes", WORD_LIST, AT(notes)},
    {"launch_started", TEXT, AT(process.started)},
    {"launch_environment", PROPERTIES, AT(process.environment)},
    {"run_label", TEXT, AT(run.label)},
    {"run_uid", TEXT, AT(run.uid)},
    {"run_job", TEXT, AT(run.job)},
    {"run_source", TEXT, AT(run.source)},
    {"run_created", TEXT, AT(run.created)},
    {"run_commit", TEXT, AT(run.commit)},
    {"run_command", TEXT, AT(run.command)},
    {"run_dirty", FLAG, AT(run.dirty)},
    {"run_paired", FLAG, AT(run.paired)},
    {"run_control", FLAG, AT(run.control)},
    {"run_incomplete", FLAG, AT(run.incomplete)},
    {"run_warnings", WORD_LIST, AT(run.warnings)},
    {"run_rows", NUMBER, AT(row_count)},
    {"note_kinds", WORD_LIST, AT(note_kinds)},
    {"max_abs_error", NUMBER, AT(c.error.max_abs)},
    {"max_rel_error", NUMBER, AT(c.error.max_rel)},
    {"run_thresholds", WORD_LIST, AT(run.thresholds)},
};
typedef struct Column Column;

SamplesRow samples_row_blank(void)
{
    SamplesRow row = {0};
    row.round = row.value = row.median = row.mean = row.deviation = row.count = row.row_count = NAN;
    row.c.error = (OutputError){false, NAN, NAN};
    return row;
}

/* A list is "a;b", or "key=value;key=value". */
static void add_item(Text *cell, const char *key, const char *value)
{
    text_separate(cell, ";");
    if (key) {
        escape_add(cell, key, ";=");
        text_add(cell, "=");
    }
    escape_add(cell, value, ";");
}

static void spell_cell(Text *cell, Kind kind, const void *field)
{
    switch (kind) {
    case TEXT:
        if (*(const char *const *)field)
            escape_add(cell, *(const char *const *)field, "");
        break;
    case NUMBER:
    case AMOUNT:
        if (isfinite(*(const double *)field) && (kind == NUMBER || *(const double *)field != 0))
            text_add(cell, format_exact(*(const double *)field).text);
        break;
    case FLAG:
        text_add(cell, *(const bool *)field ? "1" : "");
        break;
    case STATUS:
        text_add(cell, status_names[*(const Status *)field]);
        break;
    case BETTER:
        text_add(cell, *(const Better *)field ? better_names[*(const Better *)field] : "");
        break;
    case WORD_LIST:
        LIST_EACH (word, (const Words *)field)
            add_item(cell, NULL, *word);
        break;
    case PROPERTIES:
        LIST_EACH (property, (const Properties *)field)
            add_item(cell, property->key, property->value);
        break;
    case AXES:
        LIST_EACH (axis, (const Axes *)field)
            add_item(cell, axis->name, axis->text);
        break;
    }
}

static void put_cell(FILE *out, const char *cell, bool is_last)
{
    csv_cell_write(out, cell);
    putc_unlocked(is_last ? '\n' : ',', out);
}

void samples_row_write_headings(FILE *out)
{
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        put_cell(out, columns[i].heading, i + 1 == COUNT_OF(columns));
}

void samples_row_write(FILE *out, const SamplesRow *row)
{
    Arena *scratch = arena_new();
    Text cell = text_new(scratch);
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        text_clear(&cell);
        spell_cell(&cell, columns[i].kind, (const char *)row + columns[i].offset);
        put_cell(out, cell.bytes, i + 1 == COUNT_OF(columns));
    }
    arena_free(scratch);
}

static bool read_items(Arena *arena, Kind kind, const char *cell, void *field)
{
    Words items = words_split(arena, cell, ';');
    LIST_EACH (item, &items) {
        const char *equals = strchr(*item, '=');
        if (kind == WORD_LIST) {
            LIST_PUSH(arena, (Words *)field, escape_undo(arena, *item));
            continue;
        }
        if (!equals || items.count > MOST_AXES)
            return false;
        const char *key = escape_undo(arena, arena_slice(arena, *item, (size_t)(equals - *item)));
        if (kind == AXES)
            axes_add(arena, field, key, escape_undo(arena, equals + 1));
        else
            LIST_PUSH(arena, (Properties *)field, (Property){key, escape_undo(arena, equals + 1)});
    }
    return true;
}

/* Takes a cell that is not empty. Gives NULL, or else what the cell should have been. */
static const char *read_cell(Arena *arena, Kind kind, const char *cell, void *field)
{
    switch (kind) {
    case TEXT:
        *(const char **)field = escape_undo(arena, cell);
        return NULL;
    case NUMBER:
    case AMOUNT:
        return parse_number(cell, field) ? NULL : "a number";
    case FLAG:
        *(bool *)field = *cell == '1';
        return text_is_among(cell, TEXTS("0", "1", "1.0")) ? NULL : "1 or empty";
    case STATUS:
        *(Status *)field = status_from_name(cell);
        return text_equal(status_names[*(Status *)field], cell)
                   ? NULL
                   : "ok, skipped, failed or wrong output";
    case BETTER:
        *(Better *)field = better_from_name(cell);
        return *(Better *)field ? NULL : "lower, higher or empty";
    default:
        return read_items(arena, kind, cell, field) ? NULL : "a list like a=1;b=2";
    }
}

const size_t *samples_row_locate(Arena *arena, const Words *headings)
{
    size_t *places = arena_array(arena, COUNT_OF(columns), sizeof *places);
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        places[i] = record_find(headings, columns[i].heading);
    return places;
}

bool samples_row_read(Reader *reader, Arena *arena, const size_t *places, const Words *cells,
                      SamplesRow *row)
{
    *row = samples_row_blank();
    for (const Column *column = columns; column < columns + COUNT_OF(columns); column++) {
        const char *cell = record_cell(cells, places[column - columns]);
        const char *wanted =
            *cell ? read_cell(arena, column->kind, cell, (char *)row + column->offset) : NULL;
        if (wanted)
            return reader_fail(reader, "its %s is '%.*s', which is not %s", column->heading,
                               (int)text_fit(cell, 40), cell, wanted);
    }
    return true;
}
