#include "drawings.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    uint64_t seed;
    double side;
} Canvas;

struct Drawing {
    const char *name;
    bool (*covers)(const Canvas *canvas, uint32_t x, uint32_t y);
};

/* SplitMix64's output function. */
static uint64_t scramble(uint64_t bits)
{
    bits += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static uint64_t random_bits(const Canvas *canvas, uint32_t x, uint32_t y)
{
    return scramble(scramble(canvas->seed) ^ ((uint64_t)y << 32 | x));
}

static double random_fraction(const Canvas *canvas, uint32_t x, uint32_t y)
{
    return (double)(random_bits(canvas, x, y) >> 11) * 0x1p-53;
}

/* Half of the pixels: specks when 4-connected, and one maze of a region when 8-connected. */
static bool random_covers(const Canvas *canvas, uint32_t x, uint32_t y)
{
    return random_bits(canvas, x, y) & 1;
}

/* Lines of letters, each some of the strokes of a seven-segment display. They keep their size, so a
 * larger page holds more of them. */
static bool text_covers(const Canvas *canvas, uint32_t x, uint32_t y)
{
    enum { LETTER_WIDTH = 11, LINE_HEIGHT = 19, LETTERS_PER_SPACE = 6, STROKES = 7 };
    static const struct {
        uint32_t left, top, right, bottom;
    } strokes[STROKES] = {{1, 2, 9, 4},  {1, 8, 9, 10}, {1, 14, 9, 16}, {1, 2, 3, 10},
                          {7, 2, 9, 10}, {1, 8, 3, 16}, {7, 8, 9, 16}};
    uint64_t letter = random_bits(canvas, x / LETTER_WIDTH, y / LINE_HEIGHT);
    if ((letter >> STROKES) % LETTERS_PER_SPACE == 0)
        return false;
    x %= LETTER_WIDTH;
    y %= LINE_HEIGHT;
    for (size_t i = 0; i < STROKES; i++)
        if (letter >> i & 1 && x >= strokes[i].left && x < strokes[i].right &&
            y >= strokes[i].top && y < strokes[i].bottom)
            return true;
    return false;
}

static double blend(double from, double to, double position)
{
    double fraction = position - floor(position);
    return from + (to - from) * fraction * fraction * (3 - 2 * fraction);
}

/* The high ground of a smooth landscape through a grid of random heights. */
static bool blobs_cover(const Canvas *canvas, uint32_t x, uint32_t y)
{
    enum { CELLS = 8 };
    double across = x * CELLS / canvas->side, down = y * CELLS / canvas->side, heights[2];
    uint32_t column = (uint32_t)across, row = (uint32_t)down;
    for (uint32_t i = 0; i < 2; i++)
        heights[i] = blend(random_fraction(canvas, column, row + i),
                           random_fraction(canvas, column + 1, row + i), across);
    return blend(heights[0], heights[1], down) > 0.55;
}

/* One arm, as wide as its gaps, along all of which a label must travel. The seed turns it by whole
 * quarters: an end that was cut aslant could leave a pixel hanging by a corner. */
static bool spiral_covers(const Canvas *canvas, uint32_t x, uint32_t y)
{
    enum { TURNS = 5 };
    double across = 2 * (x + 0.5) / canvas->side - 1, down = 2 * (y + 0.5) / canvas->side - 1;
    double angle = atan2(down, across) / (2 * M_PI) + (double)(random_bits(canvas, 0, 0) % 4) / 4;
    double radius = sqrt(across * across + down * down);
    double turns = radius * (TURNS + 0.5) - 0.5 - (angle - floor(angle));
    return turns >= 0 && turns < TURNS && turns - floor(turns) < 0.5;
}

static const Drawing drawings[] = {
    {"random", random_covers},
    {"text", text_covers},
    {"blobs", blobs_cover},
    {"spiral", spiral_covers},
};

const Drawing *drawing_find(const char *name)
{
    for (size_t i = 0; i < sizeof drawings / sizeof *drawings; i++)
        if (strcmp(drawings[i].name, name) == 0)
            return &drawings[i];
    return NULL;
}

void drawing_paint(const Drawing *drawing, uint64_t seed, const Picture *picture)
{
    const Canvas canvas = {seed, picture->width};
    uint8_t *value = picture->values;
    for (uint32_t y = 0; y < picture->height; y++)
        for (uint32_t x = 0; x < picture->width; x++)
            *value++ = drawing->covers(&canvas, x, y) ? UINT8_MAX : 0;
}
