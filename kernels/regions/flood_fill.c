#include "flood_fill.h"

#include "labels.h"

#include <stdlib.h>

typedef struct {
    const Regions *regions;
    const uint8_t *image;
    Labels labels;
    uint32_t label;
    uint32_t *waiting; /* labelled pixels whose neighbours are yet to be visited */
    size_t waiting_count;
} Flood;

/* A coordinate of -1 has wrapped round, and is out of range like any other. */
static void visit(Flood *flood, uint32_t x, uint32_t y)
{
    uint32_t pixel = y * flood->regions->width + x;
    if (x >= flood->regions->width || y >= flood->regions->height || !flood->image[pixel] ||
        labels_get(flood->labels, pixel))
        return;
    labels_set(flood->labels, pixel, flood->label);
    flood->waiting[flood->waiting_count++] = pixel;
}

static void spread_from(Flood *flood, uint32_t first)
{
    uint32_t width = flood->regions->width;
    visit(flood, first % width, first / width);
    while (flood->waiting_count) {
        uint32_t pixel = flood->waiting[--flood->waiting_count];
        uint32_t x = pixel % width, y = pixel / width;
        for (uint32_t row = y - 1; row != y + 2; row++)
            for (uint32_t column = x - 1; column != x + 2; column++)
                if (flood->regions->has_diagonals || row == y || column == x)
                    visit(flood, column, row);
    }
}

void regions_flood_fill(BenchCase *c)
{
    uint32_t pixels = regions_of(c)->pixels;
    Flood flood = {regions_of(c), bench_data(c, "image"), labels_in(c, "labels"),
                   .waiting = malloc(pixels * sizeof *flood.waiting)};
    if (!flood.waiting) {
        bench_skip(c, "the host has no memory left for the flood fill");
        return;
    }
    for (uint32_t pixel = 0; pixel < pixels; pixel++)
        labels_set(flood.labels, pixel, 0);
    for (uint32_t pixel = 0; pixel < pixels; pixel++) {
        if (flood.image[pixel] && !labels_get(flood.labels, pixel)) {
            flood.label++;
            spread_from(&flood, pixel);
        }
    }
    *(uint32_t *)bench_data(c, "components") = flood.label;
    free(flood.waiting);
}
