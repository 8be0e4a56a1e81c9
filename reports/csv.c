/* One line for each row of each comparison, in base units. What does not exist is an empty cell. */
#include "reports/reports.h"

#include "reports/findings.h"

#include <math.h>
#include <string.h>

/* One function writes both the headings and a row, so that the two cannot fall out of step. */
typedef struct {
    FILE *out;
    Arena *arena;
    bool headings, started;
} Line;

/* A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. Some
 * also cut lines at semicolons. */
static void put_escaped(const Line *line, const char *text)
{
    text = text_visible(line->arena, text);
    char first = text[strspn(text, " ")];
    bool quoted = strpbrk(text, ",;\"");
    fputs(quoted ? "\"" : "", line->out);
    fputs(first && strchr("=+-@", first) ? "'" : "", line->out);
    for (; *text; text++) {
        if (*text == '"')
            putc('"', line->out);
        putc(*text, line->out);
    }
    fputs(quoted ? "\"" : "", line->out);
}

/* Gives whether the cell still wants its value. */
static bool start_cell(Line *line, const char *prefix, const char *heading)
{
    if (line->started)
        putc(',', line->out);
    line->started = true;
    if (line->headings)
        put_escaped(line, arena_format(line->arena, "%s%s", prefix, heading));
    return !line->headings;
}

static void put_text(Line *line, const char *prefix, const char *heading, const char *text)
{
    if (start_cell(line, prefix, heading) && text)
        put_escaped(line, text);
}

static void put_number(Line *line, const char *prefix, const char *heading, double number)
{
    if (start_cell(line, prefix, heading) && isfinite(number))
        fputs(format_exact(number).text, line->out);
}

static void put_axis(Line *line, const char *name, const Axis *axis)
{
    double number;
    if (axis && parse_number(axis->text, &number))
        put_number(line, "axis_", name, number);
    else
        put_text(line, "axis_", name, axis ? axis->text : NULL);
}

static void put_measure(Line *line, const char *side, const Measure *measure)
{
    const Case *c = measure->source;
    put_number(line, side, "value", measure->value);
    put_number(line, side, "q1", measure->low);
    put_number(line, side, "q3", measure->high);
    put_number(line, side, "samples", (double)measure->samples);
    put_number(line, side, "launches", (double)measure->launches);
    put_number(line, side, "bytes", c && c->work.bytes > 0 ? c->work.bytes : NAN);
    put_number(line, side, "flops", c && c->work.flops > 0 ? c->work.flops : NAN);
    put_text(line, side, "variant", c ? c->variant : NULL);
    put_text(line, side, "timer", c ? c->timer : NULL);
}

static void put_line(Line line, const Comparison *comparison, const Row *row, const Words *axes)
{
    put_text(&line, "", "before", comparison->before.label);
    put_text(&line, "", "after", comparison->after.label);
    put_text(&line, "", "name", row->subject->name);
    put_text(&line, "", "benchmark", row->subject->benchmark);
    LIST_EACH (name, axes)
        put_axis(&line, *name, axes_find(&row->subject->axes, *name));
    put_text(&line, "", "metric", row->metric);
    put_text(&line, "", "unit", row->unit);
    put_text(&line, "", "better", better_name(row->better));
    put_text(&line, "", "verdict", verdict_name(row->verdict));
    put_number(&line, "", "ratio", row->ratio);
    put_number(&line, "", "ratio_low", row->low);
    put_number(&line, "", "ratio_high", row->high);
    put_number(&line, "", "p", row->p);
    put_number(&line, "", "threshold", row->threshold);
    put_text(&line, "", "evidence", evidence_name(row->evidence));
    put_measure(&line, "before_", &row->before);
    put_measure(&line, "after_", &row->after);
    put_text(&line, "", "notes", words_join(line.arena, &row->notes, "; "));
    putc('\n', line.out);
}

static void print_csv(FILE *out, const Findings *findings, UNUSED const Output *output)
{
    Arena *arena = arena_new();
    Words axes = findings_axes(arena, findings);
    Line line = {.out = out, .arena = arena, .headings = true};
    LIST_EACH (comparison, &findings->comparisons) {
        LIST_EACH (row, &(*comparison)->rows) {
            if (line.headings)
                put_line(line, *comparison, *row, &axes);
            line.headings = false;
            put_line(line, *comparison, *row, &axes);
        }
    }
    arena_free(arena);
}

static bool save_csv(Draft draft, const Findings *findings, UNUSED const Gallery *gallery,
                     UNUSED Error *error)
{
    print_csv(draft.stream, findings, NULL);
    return true;
}

const Format csv_format = {"csv", print_csv, "report.csv", save_csv};
