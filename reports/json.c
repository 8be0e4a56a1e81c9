/* --format json. Scripts depend on these fields: add to them, never rename one. */
#include "reports/reports.h"

#include "common/text.h"
#include "reports/phrases.h"

#include <math.h>

/* Streams the document, so that a large one needs no more memory than its longest line. */
typedef struct {
    FILE *out;
    Text line;
    bool needs_comma;
} Writer;

static void flush_line(Writer *writer)
{
    fputs(writer->line.bytes, writer->out);
    text_clear(&writer->line);
}

/* Starts a member, or with a NULL key an element. */
static void start(Writer *writer, const char *key)
{
    if (writer->needs_comma)
        text_add(&writer->line, ", ");
    writer->needs_comma = true;
    if (key) {
        text_add_json(&writer->line, key);
        text_add(&writer->line, ": ");
    }
}

static void new_line(Writer *writer, int indent)
{
    text_printf(&writer->line, "%s\n%*s", writer->needs_comma ? "," : "", indent, "");
    writer->needs_comma = false;
    flush_line(writer);
}

static void put_raw(Writer *writer, const char *key, const char *json)
{
    start(writer, key);
    text_add(&writer->line, json);
}

static void open_bracket(Writer *writer, const char *key, const char *bracket)
{
    put_raw(writer, key, bracket);
    writer->needs_comma = false;
}

static void close_bracket(Writer *writer, const char *bracket)
{
    text_add(&writer->line, bracket);
    writer->needs_comma = true;
}

static void put_text(Writer *writer, const char *key, const char *text)
{
    start(writer, key);
    if (text)
        text_add_json(&writer->line, text);
    else
        text_add(&writer->line, "null");
}

static void put_number(Writer *writer, const char *key, double number)
{
    put_raw(writer, key, isfinite(number) ? format_exact(number).text : "null");
}

static void put_bool(Writer *writer, const char *key, bool value)
{
    put_raw(writer, key, value ? "true" : "false");
}

static void put_range(Writer *writer, const char *key, double low, double high)
{
    if (isnan(low)) {
        put_text(writer, key, NULL);
        return;
    }
    open_bracket(writer, key, "[");
    put_number(writer, NULL, low);
    put_number(writer, NULL, high);
    close_bracket(writer, "]");
}

static void put_words(Writer *writer, const char *key, const Words *words)
{
    open_bracket(writer, key, "[");
    LIST_EACH (word, words)
        put_text(writer, NULL, *word);
    close_bracket(writer, "]");
}

static void put_properties(Writer *writer, const char *key, const Properties *properties)
{
    open_bracket(writer, key, "{");
    LIST_EACH (property, properties)
        put_text(writer, property->key, property->value);
    close_bracket(writer, "}");
}

static void put_axes(Writer *writer, const char *key, const Axes *axes)
{
    open_bracket(writer, key, "{");
    LIST_EACH (axis, axes) {
        double number;
        if (parse_number(axis->text, &number))
            put_number(writer, axis->name, number);
        else
            put_text(writer, axis->name, axis->text);
    }
    close_bracket(writer, "}");
}

static void put_side(Writer *writer, const char *key, const Side *side)
{
    const Run *run = side->run;
    new_line(writer, 2);
    open_bracket(writer, key, "{");
    put_text(writer, "label", side->label);
    put_number(writer, "run", run->id ? (double)run->id : NAN);
    put_text(writer, "source", run->source);
    put_text(writer, "created", run->created);
    put_text(writer, "commit", run->commit);
    put_bool(writer, "dirty", run->dirty);
    put_text(writer, "command", run->command);
    put_bool(writer, "complete", !run->incomplete);
    Properties environment = environment_of(writer->line.arena, run);
    put_properties(writer, "environment", &environment);
    close_bracket(writer, "}");
}

static void put_work(Writer *writer, const char *key, double amount)
{
    if (amount > 0)
        put_number(writer, key, amount);
}

static void put_measure(Writer *writer, const char *key, const Measure *measure)
{
    if (isnan(measure->value)) {
        put_text(writer, key, NULL);
        return;
    }
    const Case *c = measure->source;
    open_bracket(writer, key, "{");
    put_number(writer, "value", measure->value);
    put_number(writer, "samples", (double)measure->samples);
    put_number(writer, "launches", (double)measure->launches);
    put_range(writer, "quartiles", measure->low, measure->high);
    put_text(writer, "variant", c->variant);
    put_text(writer, "timer", c->timer);
    put_work(writer, "bytes", c->work.bytes);
    put_work(writer, "flops", c->work.flops);
    put_work(writer, "items", c->work.items);
    put_properties(writer, "attributes", &c->attributes);
    close_bracket(writer, "}");
}

static void put_row(Writer *writer, const Row *row)
{
    new_line(writer, 4);
    open_bracket(writer, NULL, "{");
    put_text(writer, "name", row->subject->name);
    put_text(writer, "benchmark", row->subject->benchmark);
    put_axes(writer, "axes", &row->subject->axes);
    put_text(writer, "metric", row->metric);
    put_text(writer, "unit", row->unit);
    put_text(writer, "better", better_name(row->better));
    put_measure(writer, "before", &row->before);
    put_measure(writer, "after", &row->after);
    put_number(writer, "ratio", row->ratio);
    put_range(writer, "interval", row->low, row->high);
    put_number(writer, "p", row->p);
    put_number(writer, "threshold", row->threshold);
    put_text(writer, "evidence", evidence_name(row->evidence));
    put_text(writer, "verdict", verdict_name(row->verdict));
    put_words(writer, "notes", &row->notes);
    close_bracket(writer, "}");
}

static void put_sweep(Writer *writer, const Sweep *sweep)
{
    new_line(writer, 4);
    open_bracket(writer, NULL, "{");
    put_text(writer, "benchmark", sweep->benchmark);
    put_text(writer, "metric", sweep->rows.items[0]->metric);
    put_text(writer, "axis", sweep->axis);
    put_axes(writer, "fixed", &sweep->fixed);
    put_text(writer, "summary", sweep->summary);
    open_bracket(writer, "crossovers", "[");
    LIST_EACH (crossover, &sweep->crossovers)
        put_range(writer, NULL, crossover->from, crossover->to);
    close_bracket(writer, "]");
    close_bracket(writer, "}");
}

static void put_comparison(Writer *writer, const Comparison *comparison)
{
    open_bracket(writer, NULL, "{");
    put_side(writer, "before", &comparison->before);
    put_side(writer, "after", &comparison->after);
    new_line(writer, 2);
    put_number(writer, "threshold", comparison->threshold);
    put_number(writer, "geomean", comparison->geomean);
    put_words(writer, "warnings", &comparison->warnings);
    new_line(writer, 2);
    open_bracket(writer, "rows", "[");
    LIST_EACH (row, &comparison->rows)
        put_row(writer, *row);
    close_bracket(writer, "]");
    new_line(writer, 2);
    open_bracket(writer, "sweeps", "[");
    LIST_EACH (sweep, &comparison->sweeps)
        put_sweep(writer, *sweep);
    close_bracket(writer, "]");
    close_bracket(writer, "}");
}

static void print_json(FILE *out, const Findings *findings, UNUSED const Output *output)
{
    Arena *arena = arena_new();
    Writer writer = {.out = out, .line = text_new(arena)};
    open_bracket(&writer, NULL, "{");
    put_number(&writer, "schema", 1);
    open_bracket(&writer, "comparisons", "[");
    LIST_EACH (comparison, &findings->comparisons)
        put_comparison(&writer, *comparison);
    close_bracket(&writer, "]}\n");
    flush_line(&writer);
    arena_free(arena);
}

const Format json_format = {.name = "json", .print = print_json};
