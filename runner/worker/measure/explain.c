#include "runner/worker/measure/explain.h"

#include "common/base/units.h"
#include "runner/demangle.h"
#include "runner/worker/check/buffers.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_KERNELS = 16 };

/* All launches of one kernel. It has the shape of the longest of them. */
typedef struct {
    KernelRecord longest;
    double seconds;
    size_t launches;
} Kernel;
typedef LIST(Kernel *) Kernels;

static int by_falling_time(const void *a, const void *b)
{
    const Kernel *x = *(Kernel *const *)a, *y = *(Kernel *const *)b;
    return x->seconds == y->seconds ? strcmp(x->longest.name, y->longest.name)
                                    : (x->seconds < y->seconds) - (x->seconds > y->seconds);
}

static Kernels gather(Arena *arena, KernelRecords seen)
{
    Kernels kernels = {0};
    Map by_name = {0};
    LIST_EACH (record, &seen) {
        Kernel *kernel = map_get(&by_name, record->name);
        if (!kernel) {
            kernel = ARENA_NEW(arena, Kernel);
            map_put(arena, &by_name, record->name, kernel);
            LIST_PUSH(arena, &kernels, kernel);
        }
        if (!kernel->launches++ || record->amount > kernel->longest.amount)
            kernel->longest = *record;
        kernel->seconds += record->amount;
    }
    if (kernels.count)
        qsort(kernels.items, kernels.count, sizeof(Kernel *), by_falling_time);
    return kernels;
}

static const char *spell_fact(Arena *arena, int32_t number, const char *suffix)
{
    return number < 0 ? NULL : arena_format(arena, "%d%s", number, suffix);
}

static void describe(BenchCase *c, size_t rank, const Kernel *kernel)
{
    Arena *arena = c->scratch->arena;
    const KernelShape *shape = &kernel->longest.shape;
    const char *key = arena_format(arena, ATTRIBUTE_KERNEL ".%zu", rank);
    const Property facts[] = {
        {KERNEL_LAUNCHES, arena_format(arena, "%zu", kernel->launches)},
        {KERNEL_GRID, arena_text(arena, format_extent(shape->grid).text)},
        {KERNEL_BLOCK, arena_text(arena, format_extent(shape->block).text)},
        {KERNEL_REGISTERS, spell_fact(arena, shape->registers, "")},
        {KERNEL_SHARED_BYTES, spell_fact(arena, shape->shared_bytes, "")},
        {KERNEL_LOCAL_BYTES, spell_fact(arena, shape->local_bytes, "")},
        {KERNEL_OCCUPANCY, spell_fact(arena, shape->occupancy_percent, "%")},
    };
    bench_attribute(c, key, "%s", demangle(arena, kernel->longest.name));
    size_t count = shape->grid[0] ? COUNT_OF(facts) : 1; /* a copy or a memset has no shape */
    for (size_t i = 0; i < count; i++)
        if (facts[i].value)
            bench_attribute(c, arena_format(arena, "%s.%s", key, facts[i].key), "%s",
                            facts[i].value);
}

void explain_variant(BenchCase *c)
{
    if (!case_ok(c))
        return;
    const Probe *probe = c->worker->probe;
    Device *device = c->worker->device;
    case_enter(c, STEP_RUN);
    buffers_refresh(c, false);
    case_call(c, STEP_RUN, c->variant->reset);
    device->operations->wait(device, BENCH_SYNC_DEVICE);
    probe->start();
    case_call(c, STEP_RUN, c->variant->run);
    KernelRecords seen = probe->stop();
    if (seen.failure) {
        bench_fail(c, "%s", seen.failure);
        return;
    }
    Kernels kernels = gather(c->scratch->arena, seen);
    bench_attribute(c, ATTRIBUTE_KERNELS, "%zu", seen.count);
    for (size_t i = 0; i < kernels.count && i < MOST_KERNELS; i++)
        describe(c, i + 1, kernels.items[i]);
}
