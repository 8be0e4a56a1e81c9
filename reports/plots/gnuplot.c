/* gnuplot runs commands that hide in labels, comments, data and paths. So the script holds users'
 * text only as octal escapes, its data are all numbers, and it names no file. */
#include "reports/plots/gnuplot.h"

#include "common/system/parallel.h"
#include "common/system/process.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#define TEXT_COLOR "'#1f2328'"
#define QUIET_COLOR "'#59636e'"
#define WORD_JOINER "\xe2\x81\xa0"

enum { THREADS = 4 };

typedef enum { IMAGE_SVG, IMAGE_PNG } ImageType;

enum { CROSS = 2, SQUARE = 5, RING = 6, DISC = 7, TRIANGLE = 9, DIAMOND = 13 };

typedef struct {
    int type;
    double size;
    unsigned transparency;
} Symbol;

/* Blue, vermilion and green are Okabe and Ito's, which colour-blind readers can tell apart. */
static const struct {
    unsigned color;
    Symbol symbol;
} inks[INK_COUNT] = {
    [INK_GUIDE] = {.color = 0x6e7781},
    [INK_TRAIL] = {.color = 0xb6bfc9},
    [INK_CROSSOVER] = {.color = 0xe6b800},
    [INK_BEFORE] = {0x59636e, {RING, .size = 1.15}},
    [INK_AFTER] = {0x8a3ffc, {DISC, .size = 0.8}},
    [INK_WORSE] = {0xd55e00, {DIAMOND, .size = 1.15}},
    [INK_BETTER] = {0x0072b2, {DISC, .size = 0.85}},
    [INK_CHANGED] = {0x009e73, {TRIANGLE, .size = 1.1}},
    [INK_SAME] = {0x6e7781, {SQUARE, .size = 0.65}},
    [INK_UNSURE] = {0x6e7781, {RING, .size = 0.95}},
    [INK_FAILED] = {0xd55e00, {CROSS, .size = 1.1}},
};

typedef struct {
    Text text;
    Text blocks; /* of points, which come first: gnuplot 6 supports no inline data in a multiplot */
    size_t block_count;
    const Drawing *drawing;
    double symbol_scale; /* the terminals disagree on the size of a point */
} Script;

static void add_octal(Script *script, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        text_printf(&script->text, "\\%03o", (unsigned char)bytes[i]);
}

/* A tick's label is also a format. The SVG terminal lets "&#x" and "]]>" through as XML, and every
 * terminal reads "\U+" as a code point: an invisible character breaks each of them up. */
static void add_string(Script *script, const char *text, bool is_format)
{
    text_add(&script->text, "\"");
    for (const char *c = text_visible(script->text.arena, text); *c; c++) {
        add_octal(script, c, 1);
        if (*c == '%' && is_format)
            add_octal(script, c, 1);
        if (text_starts_with(c, "&#") || text_starts_with(c, "]>") || text_starts_with(c, "\\U"))
            add_octal(script, WORD_JOINER, strlen(WORD_JOINER));
    }
    text_add(&script->text, "\"");
}

static void add_terminal(Script *script, ImageType type)
{
    double width = script->drawing->width, height = script->drawing->height;
    text_add(&script->text, "set encoding utf8\n");
    if (type == IMAGE_SVG)
        text_printf(&script->text, "set terminal svg size %.0f,%.0f", width, height);
    else
        text_printf(&script->text,
                    "set terminal pngcairo size %.0f,%.0f fontscale 1.5 linewidth 2 dashlength 2",
                    2 * width, 2 * height);
    text_add(&script->text, " noenhanced font 'Arial,13' background '#ffffff'\n"
                            "unset key\n"
                            "set xrange [0:1]\n"
                            "set yrange [0:1]\n"
                            "set border 15 back linecolor rgb '#d1d9e0'\n"
                            "set grid back linetype 1 linecolor rgb '#e9edf1'\n"
                            "set multiplot\n");
}

/* In a legend, a pale square stands for an area. */
static void add_symbol(Script *script, Shape shape, Ink ink)
{
    Symbol symbol = shape == SHAPE_AREA     ? (Symbol){SQUARE, 1.2, 0xc0}
                    : shape == SHAPE_SPECKS ? (Symbol){DISC, 0.45, 0x80}
                                            : inks[ink].symbol;
    text_printf(&script->text,
                " pointtype %d pointsize %.2f linewidth 1.4 linecolor rgb '#%02x%06x'", symbol.type,
                symbol.size * script->symbol_scale, symbol.transparency, inks[ink].color);
}

static void start_label(Script *script, const char *text, double x, double y, Align align)
{
    static const char *const aligns[] = {"left", "center", "right"};
    text_add(&script->text, "set label ");
    add_string(script, text, false);
    text_printf(&script->text, " at screen %.5f,%.5f %s front", x / script->drawing->width,
                1 - y / script->drawing->height, aligns[align]);
}

static void add_label(Script *script, const Label *label)
{
    static const char *const typefaces[] = {
        [TYPE_PLAIN] = "textcolor rgb " TEXT_COLOR,
        [TYPE_TITLE] = "textcolor rgb " TEXT_COLOR " font 'Arial Bold,15'",
        [TYPE_QUIET] = "textcolor rgb " QUIET_COLOR,
        [TYPE_UPRIGHT] = "textcolor rgb " QUIET_COLOR " rotate by 90",
    };
    if (label->key) {
        start_label(script, "", label->x + 5, label->y, ALIGN_LEFT);
        text_add(&script->text, " point");
        add_symbol(script, label->key->shape, label->key->ink);
        text_add(&script->text, "\n");
    }
    start_label(script, label->text, label->x + (label->key ? 14 : 0), label->y, label->align);
    text_printf(&script->text, " %s\n", typefaces[label->typeface]);
}

static void add_caption(Script *script, const Panel *panel, const Caption *caption)
{
    const Box *box = &panel->box;
    double x = box->left + box->width * plot_axis_place(&panel->x, caption->at.x);
    double y = box->top + box->height * (1 - plot_axis_place(&panel->y, caption->at.y));
    double inset = caption->align == ALIGN_LEFT    ? CAPTION_INSET
                   : caption->align == ALIGN_RIGHT ? -CAPTION_INSET
                                                   : 0;
    start_label(script, caption->text, x + inset, y - LINE_HEIGHT / 2.0, caption->align);
    text_add(&script->text, " textcolor rgb " TEXT_COLOR " font 'Arial,12'\n");
}

static void add_ticks(Script *script, char name, const PlotAxis *axis)
{
    text_printf(&script->text, "unset %ctics\n", name);
    if (!axis->ticks.count)
        return;
    text_printf(&script->text,
                "set %ctics scale 0 nomirror offset %s textcolor rgb " TEXT_COLOR " (", name,
                name == 'x' ? "0,0.2" : "0.3,0");
    LIST_EACH (tick, &axis->ticks) {
        text_add(&script->text, tick == axis->ticks.items ? "" : ", ");
        add_string(script, axis->unlabelled ? "" : tick->label, true);
        text_printf(&script->text, " %.5f", plot_axis_place(axis, tick->value));
    }
    text_add(&script->text, ")\n");
}

static void add_style(Script *script, const Layer *layer)
{
    static const char *const strokes[] = {
        [SHAPE_AREA] = "filledcurves closed fillstyle transparent solid 0.17 noborder",
        [SHAPE_DASHES] = "lines dashtype (4,4) linewidth 1",
        [SHAPE_LINE] = "lines linewidth 1.6",
    };
    if (layer->shape >= SHAPE_SPECKS) {
        text_add(&script->text, "points");
        add_symbol(script, layer->shape, layer->ink);
    } else {
        text_printf(&script->text, "%s linecolor rgb '#%06x'", strokes[layer->shape],
                    inks[layer->ink].color);
    }
}

/* Gives the number in the block's name. */
static size_t add_block(Script *script, const Panel *panel, const Layer *layer)
{
    text_printf(&script->blocks, "$points%zu << END\n", ++script->block_count);
    LIST_EACH (point, &layer->points) {
        if (!isnan(point->x) && !isnan(point->y))
            text_printf(&script->blocks, "%.4f %.4f", plot_axis_place(&panel->x, point->x),
                        plot_axis_place(&panel->y, point->y));
        text_add(&script->blocks, "\n");
    }
    text_add(&script->blocks, "END\n");
    return script->block_count;
}

static void add_panel(Script *script, const Panel *panel)
{
    const Box *box = &panel->box;
    double width = script->drawing->width, height = script->drawing->height;
    text_printf(&script->text, "set margins screen %.5f, screen %.5f, screen %.5f, screen %.5f\n",
                box->left / width, (box->left + box->width) / width,
                1 - (box->top + box->height) / height, 1 - box->top / height);
    add_ticks(script, 'x', &panel->x);
    add_ticks(script, 'y', &panel->y);
    LIST_EACH (caption, &panel->captions)
        add_caption(script, panel, caption);

    text_add(&script->text, "plot -1"); /* out of sight, so that a panel may be empty */
    LIST_EACH (layer, &panel->layers) {
        if ((*layer)->points.count) {
            text_printf(&script->text, ", $points%zu with ", add_block(script, panel, *layer));
            add_style(script, *layer);
        }
    }
    text_add(&script->text, "\nunset label\n");
}

static const char *write_script(Arena *arena, const Drawing *drawing, ImageType type)
{
    Script script = {text_new(arena), text_new(arena), .drawing = drawing,
                     .symbol_scale = type == IMAGE_SVG ? 0.9 : 2.4};
    add_terminal(&script, type);
    LIST_EACH (label, &drawing->labels)
        add_label(&script, label);
    LIST_EACH (panel, &drawing->panels)
        add_panel(&script, *panel);
    text_add(&script.text, "unset multiplot\n");
    text_add(&script.blocks, script.text.bytes);
    return script.blocks.bytes;
}

/* gnuplot echoes the faulty line and points into it before it says what is wrong. */
static const char *complaint(Arena *arena, const Captured *captured)
{
    const char *errors = text_trim(captured->errors.bytes), *last = strrchr(errors, '\n');
    return arena_format(arena, "%s%s", *errors ? ": " : "",
                        text_trim(arena_text(arena, last ? last : errors)));
}

static bool render(Arena *arena, const Drawing *drawing, ImageType type, Text *image, Error *error)
{
    static const char *const argv[] = {"gnuplot", "--default-settings", NULL};
    Captured captured;
    if (!process_capture(arena, (Command){.argv = argv}, write_script(arena, drawing, type),
                         &captured, error))
        return false;
    *image = captured.output;
    return (!captured.status && image->length) ||
           error_environment(error, "gnuplot %s%s", process_ending(arena, captured.status),
                             complaint(arena, &captured));
}

typedef struct {
    Picture *const *pictures;
    atomic_bool has_failed;
    pthread_mutex_t lock; /* of the two that follow */
    Arena *arena;
    Error *error;
} Batch;

static Text keep(Arena *arena, const Text *image)
{
    Text kept = text_new(arena);
    text_add_slice(&kept, image->bytes, image->length);
    return kept;
}

static void render_picture(void *context, size_t index)
{
    Batch *batch = context;
    Picture *picture = batch->pictures[index];
    if (batch->has_failed)
        return;
    Arena *scratch = arena_new();
    Error error = {0};
    Text svg, png;
    bool ok = render(scratch, picture->drawing, IMAGE_SVG, &svg, &error) &&
              render(scratch, picture->drawing, IMAGE_PNG, &png, &error);

    pthread_mutex_lock(&batch->lock);
    if (ok)
        *picture = (Picture){picture->drawing, keep(batch->arena, &svg), keep(batch->arena, &png)};
    else
        error_environment(batch->error, "%s", error.message);
    batch->has_failed = batch->error->code;
    pthread_mutex_unlock(&batch->lock);
    arena_free(scratch);
}

bool gnuplot_render(Arena *arena, Picture *const *pictures, size_t count, Error *error)
{
    Batch batch = {pictures, false, PTHREAD_MUTEX_INITIALIZER, arena, error};
    parallel_for(count, THREADS, render_picture, &batch);
    return !error->code;
}
