#include "reports/plots/ascii_plot.h"

#include "common/base/text.h"

#include <string.h>

/* Lines are drawn in braille, whose characters have two dots across and four down. */
enum { COLUMNS = 64, MOST_LINES = 16, LABEL_WIDTH = 14, DOTS_ACROSS = 2, DOTS_DOWN = 4 };

static const struct {
    const char *symbol, *rendition;
} inks[INK_COUNT] = {
    [INK_GUIDE] = {"·", "2"},   [INK_TRAIL] = {"·", "2"},     [INK_CROSSOVER] = {"·", "33"},
    [INK_BEFORE] = {"○", "0"},  [INK_AFTER] = {"●", "35"},    [INK_WORSE] = {"◆", "1;31"},
    [INK_BETTER] = {"●", "32"}, [INK_CHANGED] = {"▲", "1"},   [INK_SAME] = {"■", "0"},
    [INK_UNSURE] = {"○", "33"}, [INK_FAILED] = {"×", "1;31"},
};

/* A character hides the dots under it. */
typedef struct {
    char character[4];
    unsigned dots;
    Ink ink;
} Square;

typedef struct {
    FILE *out;
    bool color;
    const Panel *panel;
    int lines;
    Square squares[MOST_LINES][COLUMNS];
} Canvas;

static double dot_x(const Canvas *canvas, double x)
{
    return plot_axis_place(&canvas->panel->x, x) * (COLUMNS * DOTS_ACROSS - 1);
}

static double dot_y(const Canvas *canvas, double y)
{
    return (1 - plot_axis_place(&canvas->panel->y, y)) * (canvas->lines * DOTS_DOWN - 1);
}

static long column_of(const Canvas *canvas, double x)
{
    return lround(dot_x(canvas, x)) / DOTS_ACROSS;
}

static long line_of(const Canvas *canvas, double y)
{
    return lround(dot_y(canvas, y)) / DOTS_DOWN;
}

static bool exists(PlotPoint point)
{
    return !isnan(point.x) && !isnan(point.y);
}

static void draw_segment(Canvas *canvas, const Layer *layer, PlotPoint from, PlotPoint to)
{
    static const unsigned bits[DOTS_DOWN][DOTS_ACROSS] = {{1, 8}, {2, 16}, {4, 32}, {64, 128}};
    double x = dot_x(canvas, from.x), across = dot_x(canvas, to.x) - x;
    double y = dot_y(canvas, from.y), down = dot_y(canvas, to.y) - y;
    int steps = (int)ceil(fmax(1, fmax(fabs(across), fabs(down))));
    for (int i = 0; i <= steps; i += layer->shape == SHAPE_DASHES ? 4 : 1) {
        long column = lround(x + across * i / steps), line = lround(y + down * i / steps);
        Square *square = &canvas->squares[line / DOTS_DOWN][column / DOTS_ACROSS];
        square->dots |= bits[line % DOTS_DOWN][column % DOTS_ACROSS];
        if (!*square->character)
            square->ink = layer->ink;
    }
}

/* Areas would hide the lines, and are left out. */
static void draw_layer(Canvas *canvas, const Layer *layer)
{
    LIST_EACH (point, &layer->points) {
        if (!exists(*point) || layer->shape == SHAPE_AREA)
            continue;
        if (layer->shape >= SHAPE_SPECKS) {
            Square *square =
                &canvas->squares[line_of(canvas, point->y)][column_of(canvas, point->x)];
            snprintf(square->character, sizeof square->character, "%s", inks[layer->ink].symbol);
            square->ink = layer->ink;
        } else if (point > layer->points.items && exists(point[-1])) {
            draw_segment(canvas, layer, point[-1], *point);
        }
    }
}

/* Captions are ASCII. They give way to marks. */
static void draw_caption(Canvas *canvas, const Caption *caption)
{
    long length = (long)strlen(caption->text), line = line_of(canvas, caption->at.y);
    long first = column_of(canvas, caption->at.x) + (caption->align == ALIGN_RIGHT ? -length : 1);
    for (long i = first < 0 ? -first : 0; i < length && first + i < COLUMNS; i++)
        if (!*canvas->squares[line][first + i].character)
            canvas->squares[line][first + i] = (Square){{caption->text[i]}, .ink = INK_GUIDE};
}

static void put_inked(const Canvas *canvas, Ink ink, const char *text)
{
    if (canvas->color)
        fprintf(canvas->out, "\x1b[%sm%s\x1b[0m", inks[ink].rendition, text);
    else
        fputs(text, canvas->out);
}

static void put_square(const Canvas *canvas, const Square *square)
{
    /* U+2800 and the dots, in UTF-8. */
    const char braille[] = {'\xe2', (char)(0xa0 | square->dots >> 6),
                            (char)(0x80 | (square->dots & 0x3f)), '\0'};
    if (*square->character || square->dots)
        put_inked(canvas, square->ink, *square->character ? square->character : braille);
    else
        putc(' ', canvas->out);
}

static void put_line(const Canvas *canvas, int line)
{
    const char *label = "";
    LIST_EACH (tick, &canvas->panel->y.ticks)
        if (!*label && !canvas->panel->y.unlabelled && line_of(canvas, tick->value) == line)
            label = text_visible(canvas->panel->arena, tick->label);
    int slack = LABEL_WIDTH - (int)text_width(label);
    fprintf(canvas->out, "%*s%s %s", slack > 0 ? slack : 0, "", label, *label ? "┤" : "│");
    const Square *squares = canvas->squares[line];
    int end = COLUMNS;
    while (end && !squares[end - 1].dots && !*squares[end - 1].character)
        end--;
    for (int column = 0; column < end; column++)
        put_square(canvas, &squares[column]);
    putc('\n', canvas->out);
}

static const Tick *tick_at(const Canvas *canvas, long column)
{
    LIST_EACH (tick, &canvas->panel->x.ticks)
        if (column_of(canvas, tick->value) == column)
            return tick;
    return NULL;
}

static void put_ticks(const Canvas *canvas)
{
    fprintf(canvas->out, "%*s └", LABEL_WIDTH, "");
    for (long column = 0; column < COLUMNS; column++)
        fputs(tick_at(canvas, column) ? "┬" : "─", canvas->out);
    putc('\n', canvas->out);
    if (canvas->panel->x.unlabelled)
        return;
    for (long column = 0, cursor = 0; column < COLUMNS; column++) {
        const Tick *tick = tick_at(canvas, column);
        const char *label = tick ? text_visible(canvas->panel->arena, tick->label) : "";
        long width = (long)text_width(label), start = LABEL_WIDTH + 2 + column - width / 2;
        if (tick && start > cursor) {
            fprintf(canvas->out, "%*s%s", (int)(start - cursor), "", label);
            cursor = start + width;
        }
    }
    putc('\n', canvas->out);
}

static void put_legend(const Canvas *canvas)
{
    int gap = LABEL_WIDTH + 2;
    LIST_EACH (layer, &canvas->panel->layers) {
        if ((*layer)->shape != SHAPE_MARKS || !(*layer)->meaning || !(*layer)->points.count)
            continue;
        fprintf(canvas->out, "%*s", gap, "");
        put_inked(canvas, (*layer)->ink, inks[(*layer)->ink].symbol);
        fprintf(canvas->out, " %s", text_visible(canvas->panel->arena, (*layer)->meaning));
        gap = 2;
    }
    putc('\n', canvas->out);
}

void ascii_plot_print(FILE *out, const Drawing *drawing, bool color)
{
    LIST_EACH (panel, &drawing->panels) {
        int lines = (int)fmin(ceil((*panel)->box.height / 16), MOST_LINES);
        Canvas canvas = {.out = out, .color = color, .panel = *panel, .lines = lines};
        LIST_EACH (layer, &(*panel)->layers)
            draw_layer(&canvas, *layer);
        LIST_EACH (caption, &(*panel)->captions)
            draw_caption(&canvas, caption);
        put_legend(&canvas);
        for (int line = 0; line < lines; line++)
            put_line(&canvas, line);
        put_ticks(&canvas);
    }
}
