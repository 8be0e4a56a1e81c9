/* Any short text as a number, a cell, a heading and a case's name. A number must be strtod's. */
#include "common/base/units.h"
#include "common/model/names.h"
#include "db/formats/table/cell.h"

#include <stdlib.h>

enum { LONGEST = 100 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void try_text(Arena *arena, const char *text)
{
    double number;
    if (parse_number(text, &number) && number != strtod(text, NULL))
        abort();
    parse_size(text, &number);
    for (Decimal decimal = DECIMAL_UNKNOWN; decimal <= DECIMAL_COMMA; decimal++)
        cell_parse(text, decimal);
    heading_parse(arena, text);
    name_to_axes(arena, text, &(Axes){0});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena *arena = arena_new();
    try_text(arena, arena_slice(arena, (const char *)data, size < LONGEST ? size : LONGEST));
    arena_free(arena);
    return 0;
}
