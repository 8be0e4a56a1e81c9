/* A history for a terminal: a sparkline for each trend, and under it the trend's shifts. */
#include "reports/history/formats.h"

#include "reports/history/sparkline.h"
#include "reports/history/wording.h"
#include "reports/layout/grid.h"
#include "reports/plots/ascii_plot.h"
#include "reports/plots/plots.h"
#include "reports/text/ansi.h"

#include <string.h>

enum { NARROWEST_SPARKLINE = 20, MOST_SHIFTS = 6, MOST_PLOTS = 4, SHIFT_INDENT = 6 };

typedef struct {
    Pen pen;
    const History *history;
    Footnotes footnotes;
} Page;

typedef struct {
    const Trend *trend;
    const char *name, *newest, *standing;
} Line;
typedef LIST(Line) Lines;

/* The widths of a table's columns. Where the names leave too little room, each has its own line. */
typedef struct {
    size_t name, sparkline, newest, standing;
    bool stacked;
} Widths;

static void widen(size_t *width, const char *text)
{
    *width = text_width(text) > *width ? text_width(text) : *width;
}

static Line write_line(Page *page, const Trend *trend)
{
    Arena *arena = page->pen.arena;
    Text standing = text_new(arena);
    text_add(&standing, wording_standing(arena, trend));
    LIST_EACH (note, &trend->notes) {
        text_add(&standing, " ");
        pen_add_superscript(&standing, footnotes_number(arena, &page->footnotes, *note));
    }
    return (Line){trend, text_visible(arena, wording_trend(arena, trend)),
                  text_visible(arena, arena_text(arena, wording_newest(trend).text)),
                  standing.bytes};
}

static Widths lay_out(const Line *headings, const Lines *lines, size_t runs)
{
    Widths widths = {text_width(headings->name), 0, text_width(headings->newest),
                     .standing = text_width(headings->standing)};
    LIST_EACH (line, lines) {
        widen(&widths.name, line->name);
        widen(&widths.newest, line->newest);
        widen(&widths.standing, line->standing);
    }
    size_t wanted = runs < strlen("runs") ? strlen("runs") : runs;
    size_t least = wanted < NARROWEST_SPARKLINE ? wanted : NARROWEST_SPARKLINE;
    size_t rest = 4 * GAP + widths.newest + widths.standing;
    widths.stacked = rest + widths.name + least > PAGE_WIDTH;
    widths.name = widths.stacked ? 0 : widths.name;
    size_t room = rest + widths.name + least > PAGE_WIDTH ? least : PAGE_WIDTH - rest - widths.name;
    widths.sparkline = wanted < room ? wanted : room;
    return widths;
}

static void put_cell(const Pen *pen, const char *style, size_t before, const char *text,
                     size_t after)
{
    pen_put_spaces(pen, GAP + before);
    pen_put(pen, style, text, strlen(text));
    pen_put_spaces(pen, after);
}

static void put_sparkline(const Pen *pen, const Trend *trend, size_t width)
{
    Arena *scratch = arena_new();
    Sparks sparks = sparkline_draw(scratch, trend, width);
    pen_put_spaces(pen, GAP);
    LIST_EACH (spark, &sparks)
        pen_put(pen, pen_verdict_style(spark->verdict), spark->symbol, strlen(spark->symbol));
    pen_put_spaces(pen, width - sparks.count);
    arena_free(scratch);
}

/* A line without a trend is the headings. */
static void put_line(const Pen *pen, const Widths *widths, const Line *line)
{
    const char *style = line->trend ? PLAIN : DIM;
    if (widths->stacked && line->trend) {
        pen_put_spaces(pen, GAP);
        pen_put_folded(pen, PLAIN, line->name, GAP, GAP);
    }
    const char *name = widths->stacked ? "" : line->name;
    put_cell(pen, style, 0, name, widths->name - text_width(name));
    if (line->trend)
        put_sparkline(pen, line->trend, widths->sparkline);
    else
        put_cell(pen, style, 0, "runs", widths->sparkline - strlen("runs"));
    put_cell(pen, style, widths->newest - text_width(line->newest), line->newest, 0);
    put_cell(pen, line->trend ? pen_verdict_style(line->trend->verdict) : style, 0, line->standing,
             0);
    putc('\n', pen->out);
}

static void put_shift(const Page *page, const Trend *trend, const Shift *shift)
{
    const Pen *pen = &page->pen;
    ShiftWords words = wording_shift(pen->arena, page->history, trend, shift);
    Text text = text_new(pen->arena);
    const char *parts[] = {words.change, words.interval, words.when};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        text_printf(&text, "%s%s", *parts[i] ? " " : "", parts[i]);
    text_printf(&text, ": %s%s%s", words.values, *words.remark ? ", " : "", words.remark);

    Verdict verdict = shift->kind == SHIFT_UNCONFIRMED ? VERDICT_INCONCLUSIVE : shift->verdict;
    pen_put_spaces(pen, SHIFT_INDENT - 2);
    fputs("▸ ", pen->out);
    pen_put(pen, pen_verdict_style(verdict), words.verdict, strlen(words.verdict));
    pen_put_folded(pen, PLAIN, text.bytes, SHIFT_INDENT + text_width(words.verdict), SHIFT_INDENT);
}

/* Alone, a trend shows all of its shifts. Among others, only its newest. */
static void put_shifts(const Page *page, const Trend *trend)
{
    size_t count = trend->shifts.count;
    size_t first = page->history->trends.count > 1 && count > MOST_SHIFTS ? count - MOST_SHIFTS : 0;
    if (first)
        fprintf(page->pen.out,
                "%*s▸ %zu earlier change%s: see --format csv, or --filter for it alone\n",
                SHIFT_INDENT - 2, "", first, plural(first));
    for (size_t i = first; i < count; i++)
        put_shift(page, trend, &trend->shifts.items[i]);
}

static void put_machine(Page *page, const Machine *machine)
{
    const Pen *pen = &page->pen;
    Lines lines = {0};
    LIST_EACH (trend, &page->history->trends)
        if ((*trend)->machine == machine)
            LIST_PUSH(pen->arena, &lines, write_line(page, *trend));
    if (!lines.count)
        return;
    putc('\n', pen->out);
    size_t runs = machine->moments.count;
    const char *title = wording_machine(pen->arena, machine);
    if (page->history->machines.count > 1)
        title = arena_format(pen->arena, "%s (%zu run%s)", *title ? title : "an unknown machine",
                             runs, plural(runs));
    if (*title)
        pen_put_folded(pen, BOLD, arena_format(pen->arena, "on %s", title), 0, 0);

    const Line headings = {NULL, "name", "newest", "verdict"};
    Widths widths = lay_out(&headings, &lines, runs);
    put_line(pen, &widths, &headings);
    LIST_EACH (line, &lines) {
        put_line(pen, &widths, line);
        put_shifts(page, line->trend);
    }
}

static void put_plots(const Page *page)
{
    const Pen *pen = &page->pen;
    Trends ranked = trends_ranked(pen->arena, &page->history->trends);
    for (size_t i = 0; i < ranked.count && i < MOST_PLOTS; i++) {
        const Drawing *drawing = plot_trend(pen->arena, page->history, ranked.items[i]);
        if (!drawing)
            continue;
        putc('\n', pen->out);
        pen_put_folded(pen, BOLD, drawing->title, 0, 0);
        sketch_print(pen->out, drawing, pen->color);
    }
    if (ranked.count > MOST_PLOTS)
        fprintf(pen->out, "\nThese are the worst %d of %zu trends: choose others with --filter.\n",
                MOST_PLOTS, ranked.count);
}

void history_write_table(FILE *out, const History *history, const Output *output,
                         UNUSED const Gallery *gallery)
{
    Arena *arena = arena_new();
    Page page = {{out, pen_wants_color(out, output), arena}, .history = history};
    pen_put_entry(&page.pen, BOLD, "history", 9,
                  arena_format(arena, "%s: %s", history->label, wording_span(arena, history)));
    LIST_EACH (machine, &history->machines)
        put_machine(&page, *machine);
    if (output->plot)
        put_plots(&page);
    pen_put_foot(&page.pen, &page.footnotes.notes, &history->warnings,
                 wording_tally(arena, history), wording_basis(arena, history));
    arena_free(arena);
}
