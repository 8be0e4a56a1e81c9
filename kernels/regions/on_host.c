/* The variants of the host device. In both, until the last step, a pixel's label is the index,
 * counted from 1, of that pixel or of an earlier one in its region. */
#include "on_host.h"

#include "labels.h"

#include <string.h>

static void start_labels(BenchCase *c, Labels labels)
{
    const uint8_t *image = bench_data(c, "image");
    for (uint32_t pixel = 0, pixels = regions_of(c)->pixels; pixel < pixels; pixel++)
        labels_set(labels, pixel, image[pixel] ? pixel + 1 : 0);
}

/* Only a region's first pixel names itself. Any other names one that already has its number. */
static void renumber(BenchCase *c, Labels labels)
{
    uint32_t count = 0;
    for (uint32_t pixel = 0, pixels = regions_of(c)->pixels; pixel < pixels; pixel++) {
        uint32_t label = labels_get(labels, pixel);
        if (label)
            labels_set(labels, pixel, label == pixel + 1 ? ++count : labels_get(labels, label - 1));
    }
    *(uint32_t *)bench_data(c, "components") = count;
}

/* ---- global ---------------------------------------------------------------------------------- */

enum { SIDE = PASS_TILE_SIDE };
static const uint32_t BACKGROUND = UINT32_MAX; /* in a tile, where it must never be the smallest */

typedef struct {
    uint32_t left, top;
    uint32_t cells[SIDE + 2][SIDE + 2]; /* with a rim of the neighbouring tiles' pixels */
} Tile;

typedef struct {
    const Regions *regions;
    uint32_t number;
    Labels from, to;
    uint32_t columns, rows; /* of tiles */
    uint32_t *last_changes; /* for each tile, the number of a pass */
} Pass;

void regions_prepare_host(BenchCase *c)
{
    const Regions *regions = regions_of(c);
    size_t tiles = (size_t)divide_up(regions->width, SIDE) * divide_up(regions->height, SIDE);
    bench_buffer(c, "last changes", BENCH_U32, tiles, BENCH_SCRATCH);
}

static void load_tile(const Pass *pass, Tile *tile)
{
    uint32_t width = pass->regions->width, height = pass->regions->height;
    for (uint32_t row = 0, y = tile->top - 1; row < SIDE + 2; row++, y++) {
        for (uint32_t column = 0, x = tile->left - 1; column < SIDE + 2; column++, x++) {
            uint32_t label = x < width && y < height ? labels_get(pass->from, y * width + x) : 0;
            tile->cells[row][column] = label ? label : BACKGROUND;
        }
    }
}

static void store_tile(const Pass *pass, const Tile *tile)
{
    uint32_t width = pass->regions->width, height = pass->regions->height;
    for (uint32_t row = 1, y = tile->top; row <= SIDE && y < height; row++, y++) {
        for (uint32_t column = 1, x = tile->left; column <= SIDE && x < width; column++, x++) {
            uint32_t label = tile->cells[row][column];
            labels_set(pass->to, y * width + x, label == BACKGROUND ? 0 : label);
        }
    }
}

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static inline bool lower_cell(Tile *tile, size_t row, size_t column, bool has_diagonals)
{
    uint32_t *cell = &tile->cells[row][column];
    if (*cell == BACKGROUND)
        return false;
    const uint32_t *above = &tile->cells[row - 1][column], *below = &tile->cells[row + 1][column];
    uint32_t least = smaller(smaller(*above, *below), smaller(cell[-1], cell[1]));
    if (has_diagonals)
        least = smaller(least, smaller(smaller(above[-1], above[1]), smaller(below[-1], below[1])));
    if (least >= *cell)
        return false;
    *cell = least;
    return true;
}

/* Sweeps go forwards and backwards in turn, since each carries a label far only its own way. */
static bool settle_tile(Tile *tile, bool has_diagonals)
{
    for (size_t sweep = 0;; sweep++) {
        bool changed = false;
        for (size_t step = 0; step < SIDE * SIDE; step++) {
            size_t cell = sweep % 2 ? SIDE * SIDE - 1 - step : step;
            changed |= lower_cell(tile, cell / SIDE + 1, cell % SIDE + 1, has_diagonals);
        }
        if (!changed)
            return sweep > 0;
    }
}

/* If neither a tile nor those around it changed in the last pass, it cannot in this one, and both
 * buffers already hold it. Visiting such tiles would make a large spiral take a CPU minutes. */
static bool may_change(const Pass *pass, uint32_t column, uint32_t row)
{
    for (uint32_t y = row - 1; y != row + 2; y++)
        for (uint32_t x = column - 1; x != column + 2; x++)
            if (x < pass->columns && y < pass->rows &&
                pass->last_changes[y * pass->columns + x] + 1 >= pass->number)
                return true;
    return false;
}

static bool make_pass(const Pass *pass)
{
    bool changed = false;
    for (uint32_t i = 0; i < pass->rows * pass->columns; i++) {
        uint32_t column = i % pass->columns, row = i / pass->columns;
        if (!may_change(pass, column, row))
            continue;
        Tile tile = {.left = column * SIDE, .top = row * SIDE};
        load_tile(pass, &tile);
        if (settle_tile(&tile, pass->regions->has_diagonals)) {
            pass->last_changes[i] = pass->number;
            changed = true;
        }
        store_tile(pass, &tile);
    }
    return changed;
}

void regions_global_on_host(BenchCase *c)
{
    const Regions *regions = regions_of(c);
    const Labels buffers[2] = {labels_in(c, "labels"), labels_in(c, "spare labels")};
    Pass pass = {.regions = regions,
                 .columns = divide_up(regions->width, SIDE),
                 .rows = divide_up(regions->height, SIDE),
                 .last_changes = bench_data(c, "last changes")};
    memset(pass.last_changes, 0, sizeof *pass.last_changes * pass.columns * pass.rows);
    start_labels(c, buffers[0]);
    do {
        pass.from = buffers[pass.number % 2];
        pass.to = buffers[++pass.number % 2];
    } while (make_pass(&pass));
    renumber(c, buffers[0]); /* the last pass changed nothing, so the two agree */
    regions_report_passes(c, pass.number);
}

/* ---- union-find ------------------------------------------------------------------------------ */

/* It halves the path as it goes. */
static uint32_t find_root(Labels labels, uint32_t label)
{
    for (uint32_t parent; (parent = labels_get(labels, label - 1)) != label;) {
        uint32_t grandparent = labels_get(labels, parent - 1);
        labels_set(labels, label - 1, grandparent);
        label = grandparent;
    }
    return label;
}

static void join(Labels labels, uint32_t pixel, uint32_t other)
{
    uint32_t a = find_root(labels, pixel + 1), b = find_root(labels, other + 1);
    labels_set(labels, (a < b ? b : a) - 1, smaller(a, b));
}

/* Of earlier neighbours that touch each other, and so are joined already, one is enough. */
static void join_earlier(const Regions *regions, const uint8_t *image, Labels labels, uint32_t x,
                         uint32_t y)
{
    uint32_t pixel = y * regions->width + x, above = pixel - regions->width;
    bool has_left = x > 0 && image[pixel - 1], has_above = y > 0 && image[above];
    bool has_corner = x > 0 && y > 0 && image[above - 1];
    if (has_above)
        join(labels, pixel, above);
    if (has_left && !(has_above && has_corner))
        join(labels, pixel, pixel - 1);
    if (!regions->has_diagonals || has_above)
        return;
    if (has_corner && !has_left)
        join(labels, pixel, above - 1);
    if (y > 0 && x + 1 < regions->width && image[above + 1])
        join(labels, pixel, above + 1);
}

void regions_union_find_on_host(BenchCase *c)
{
    const Regions *regions = regions_of(c);
    const uint8_t *image = bench_data(c, "image");
    Labels labels = labels_in(c, "labels");
    start_labels(c, labels);
    for (uint32_t y = 0; y < regions->height; y++)
        for (uint32_t x = 0; x < regions->width; x++)
            if (image[y * regions->width + x])
                join_earlier(regions, image, labels, x, y);
    renumber(c, labels);
    regions_report_passes(c, 1);
}
