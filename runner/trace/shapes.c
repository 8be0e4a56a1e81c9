#include "runner/trace/shapes.h"

#include "common/base/units.h"
#include "common/model/traces.h"

#include <inttypes.h>

static const char *list_shapes(Arena *arena, const Kernel *kernel)
{
    Text text = text_new(arena);
    for (size_t i = 0; i < kernel->strata.count; i++) {
        const Stratum *stratum = &kernel->strata.items[i];
        const KernelShape *shape = &stratum->shape;
        text_separate(&text, "; ");
        if (i == KERNEL_TOTALS_MOST_SHAPES)
            text_add(&text, "others");
        else if (kernel->kind != RECORD_KERNEL)
            text_printf(&text, "%" PRIu64 " bytes", stratum->bytes);
        else
            text_printf(&text, "grid %s, block %s, %" PRId32 " shared bytes, %" PRId32 " registers",
                        format_extent(shape->grid).text, format_extent(shape->block).text,
                        shape->shared_bytes, shape->registers);
        text_printf(&text, ": %" PRIu64 " x %s", stratum->calls,
                    format_value(stratum->mean / 1e9, UNIT_SECONDS).text);
    }
    return text.bytes;
}

/* The facts on which all calls agree. */
static KernelShape common_shape(const Kernel *kernel)
{
    KernelShape common = kernel->strata.items[0].shape;
    LIST_EACH (stratum, &kernel->strata) {
        const KernelShape *shape = &stratum->shape;
        if (extents_differ(common.grid, shape->grid))
            common.grid[0] = 0;
        if (extents_differ(common.block, shape->block))
            common.block[0] = 0;
        if (facts_differ(common.shared_bytes, shape->shared_bytes))
            common.shared_bytes = FACT_UNKNOWN;
        if (facts_differ(common.registers, shape->registers))
            common.registers = FACT_UNKNOWN;
    }
    return common;
}

/* A sum, so that the order in which the shapes first came does not matter. Shares are in whole
 * percent, so that nor does the length of the run. Stored tags are compared with new ones, so the
 * text that is hashed must stay as it is. */
static const char *tag_mix(Arena *arena, const Kernel *kernel, const KernelShape *common)
{
    uint64_t sum = 0;
    LIST_EACH (stratum, &kernel->strata) {
        const KernelShape *shape = &stratum->shape;
        sum += hash_text(arena_format(
            arena, "%.0f %s %s %s %s", 100 * (double)stratum->calls / (double)kernel->current.calls,
            common->grid[0] ? "" : format_extent(shape->grid).text,
            common->block[0] ? "" : format_extent(shape->block).text,
            common->shared_bytes != FACT_UNKNOWN ? "" : format_exact(shape->shared_bytes).text,
            common->registers != FACT_UNKNOWN ? "" : format_exact(shape->registers).text));
    }
    return arena_format(arena, "%016" PRIx64, sum);
}

void shapes_describe(Arena *arena, Case *c, const Kernel *kernel)
{
    Arena *scratch = arena_new();
    bool are_all_known = kernel->strata.count <= KERNEL_TOTALS_MOST_SHAPES;
    if (kernel->kind == RECORD_KERNEL && are_all_known) {
        KernelShape common = common_shape(kernel);
        LIST_PUSH(arena, &c->kernels.ranked, (KernelFacts){NULL, FACT_UNKNOWN, common});
        properties_set(arena, &c->attributes, ATTRIBUTE_SHAPE_MIX,
                       tag_mix(scratch, kernel, &common));
    }
    properties_set(arena, &c->attributes, "shapes", list_shapes(scratch, kernel));
    arena_free(scratch);
}
