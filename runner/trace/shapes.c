#include "runner/trace/shapes.h"

#include "common/base/units.h"
#include "common/model/traces.h"

#include <inttypes.h>

enum { GRID, BLOCK, SHARED_BYTES, REGISTERS, FACTS };

/* A kernel's shape, spelled as --explain spells it. */
typedef struct {
    Property facts[FACTS];
} Spelling;

static Spelling spell(Arena *arena, const Shape *shape)
{
    return (Spelling){{
        [GRID] = {KERNEL_GRID, arena_text(arena, format_extent(shape->grid).text)},
        [BLOCK] = {KERNEL_BLOCK, arena_text(arena, format_extent(shape->block).text)},
        [SHARED_BYTES] = {KERNEL_SHARED_BYTES,
                          arena_format(arena, "%" PRIu32, shape->shared_bytes)},
        [REGISTERS] = {KERNEL_REGISTERS, arena_format(arena, "%" PRIu32, shape->registers)},
    }};
}

static const char *list_shapes(Arena *arena, const Kernel *kernel, const Spelling *spellings)
{
    Text text = text_new(arena);
    for (size_t i = 0; i < kernel->strata.count; i++) {
        const Stratum *stratum = &kernel->strata.items[i];
        const Property *facts = spellings[i].facts;
        text_separate(&text, "; ");
        if (i == KERNEL_TOTALS_MOST_SHAPES)
            text_add(&text, "others");
        else if (kernel->kind != ACTIVITY_KERNEL)
            text_printf(&text, "%" PRIu64 " bytes", stratum->shape.bytes);
        else
            text_printf(&text, "grid %s, block %s, %s shared bytes, %s registers",
                        facts[GRID].value, facts[BLOCK].value, facts[SHARED_BYTES].value,
                        facts[REGISTERS].value);
        text_printf(&text, ": %" PRIu64 " x %s", stratum->calls,
                    format_value(stratum->mean / 1e9, UNIT_SECONDS).text);
    }
    return text.bytes;
}

static bool all_agree(const Spelling *spellings, size_t count, int fact)
{
    for (size_t i = 1; i < count; i++)
        if (!text_equal(spellings[i].facts[fact].value, spellings[0].facts[fact].value))
            return false;
    return true;
}

/* A sum, so that the order in which the shapes first came does not matter. Shares are in whole
 * percent, so that nor does the length of the run. */
static const char *tag_mix(Arena *arena, const Kernel *kernel, const Spelling *spellings,
                           const bool is_agreed[FACTS])
{
    uint64_t sum = 0;
    for (size_t i = 0; i < kernel->strata.count; i++) {
        Text text = text_new(arena);
        text_printf(&text, "%.0f",
                    100 * (double)kernel->strata.items[i].calls / (double)kernel->current.calls);
        for (int fact = 0; fact < FACTS; fact++)
            text_printf(&text, " %s", is_agreed[fact] ? "" : spellings[i].facts[fact].value);
        sum += hash_text(text.bytes);
    }
    return arena_format(arena, "%016" PRIx64, sum);
}

void shapes_describe(Arena *arena, Properties *attributes, const Kernel *kernel)
{
    Arena *scratch = arena_new();
    size_t count = kernel->strata.count;
    Spelling *spellings = arena_array(scratch, count, sizeof *spellings);
    for (size_t i = 0; i < count; i++)
        spellings[i] = spell(scratch, &kernel->strata.items[i].shape);
    if (kernel->kind == ACTIVITY_KERNEL && count <= KERNEL_TOTALS_MOST_SHAPES) { /* all are known */
        bool is_agreed[FACTS];
        for (int fact = 0; fact < FACTS; fact++) {
            is_agreed[fact] = all_agree(spellings, count, fact);
            if (is_agreed[fact])
                properties_set(arena, attributes, spellings->facts[fact].key,
                               spellings->facts[fact].value);
        }
        properties_set(arena, attributes, ATTRIBUTE_SHAPE_MIX,
                       tag_mix(scratch, kernel, spellings, is_agreed));
    }
    properties_set(arena, attributes, "shapes", list_shapes(scratch, kernel, spellings));
    arena_free(scratch);
}
