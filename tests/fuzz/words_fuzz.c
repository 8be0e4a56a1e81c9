/* Any short text as a number, a cell, a heading and a case's name. A number must be strtod's. */
#include "common/names.h"
#include "common/units.h"
#include "db/formats/cell.h"

#include <stdlib.h>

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
    Words texts = words_split(arena, arena_slice(arena, (const char *)data, size), '\t');
    LIST_EACH (text, &texts)
        try_text(arena, *text);
    arena_free(arena);
    return 0;
}
