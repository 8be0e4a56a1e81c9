#include "runner/trace/kernel_totals.h"

#include "common/base/text.h"
#include "runner/demangle.h"
#include "runner/trace/kernel_names.h"

#include <stdlib.h>
#include <string.h>

/* Symbols that differ only in a compiler's name for an anonymous namespace are one kernel. */
static Kernel *find_by_signature(KernelTotals *totals, RecordKind kind, const char *symbol)
{
    Arena *arena = totals->arena, *scratch = arena_new();
    const char *signature = demangle(scratch, symbol);
    Kernel *kernel = kind == RECORD_KERNEL ? map_get(&totals->by_signature, signature) : NULL;
    if (!kernel) {
        kernel = ARENA_NEW(arena, Kernel);
        *kernel = (Kernel){kind, symbol, arena_text(arena, signature),
                           arena_text(arena, kernel_name(scratch, symbol)),
                           .random = {hash_text(signature)}};
        LIST_PUSH(arena, &totals->kernels, kernel);
        if (kind == RECORD_KERNEL)
            map_put(arena, &totals->by_signature, kernel->signature, kernel);
    }
    arena_free(scratch);
    return kernel;
}

static Kernel *find_kernel(KernelTotals *totals, RecordKind kind, const char *symbol)
{
    Map *known = &totals->by_symbol[kind];
    Kernel *kernel = map_get(known, symbol);
    if (!kernel && known->count >= KERNEL_TOTALS_MOST_SYMBOLS)
        kernel = map_get(known, symbol = "other kernels");
    if (!kernel) {
        symbol = arena_text(totals->arena, symbol);
        kernel = find_by_signature(totals, kind, symbol);
        map_put(totals->arena, known, symbol, kernel);
    }
    return kernel;
}

static void add_duration(Arena *arena, Durations *durations, uint64_t duration, Random *random)
{
    if (!durations->calls || duration < durations->least)
        durations->least = duration;
    if (duration > durations->most)
        durations->most = duration;
    durations->total += duration;
    durations->calls++;
    uint64_t place = random_next(random) % durations->calls; /* reservoir sampling */
    if (durations->sample.count < KERNEL_TOTALS_SAMPLE_SIZE)
        LIST_PUSH(arena, &durations->sample, (double)duration);
    else if (place < KERNEL_TOTALS_SAMPLE_SIZE)
        durations->sample.items[place] = (double)duration;
}

static Stratum *find_stratum(Arena *arena, Kernel *kernel, const KernelRecord *record)
{
    LIST_EACH (stratum, &kernel->strata)
        if (stratum->bytes == record->bytes &&
            memcmp(&stratum->shape, &record->shape, sizeof record->shape) == 0)
            return stratum;
    if (kernel->strata.count < KERNEL_TOTALS_MOST_SHAPES)
        LIST_PUSH(arena, &kernel->strata, (Stratum){record->shape, .bytes = record->bytes});
    else if (kernel->strata.count == KERNEL_TOTALS_MOST_SHAPES)
        LIST_PUSH(arena, &kernel->strata, (Stratum){.shape = SHAPE_UNKNOWN});
    return &kernel->strata.items[kernel->strata.count - 1];
}

/* Welford's method, since a sum of squares would lose the spread of long, even kernels. */
static void add_to_stratum(Stratum *stratum, double duration)
{
    double distance = duration - stratum->mean;
    stratum->mean += distance / (double)++stratum->calls;
    stratum->squares += distance * (duration - stratum->mean);
}

const Kernel *kernel_totals_add(KernelTotals *totals, const KernelRecord *record)
{
    Kernel *kernel = find_kernel(totals, record->kind, record->name);
    uint64_t duration = record->end - record->start;
    add_duration(totals->arena, &kernel->overall, duration, &kernel->random);
    add_duration(totals->arena, &kernel->current, duration, &kernel->random);
    add_to_stratum(find_stratum(totals->arena, kernel, record), (double)duration);
    kernel->bytes += record->bytes;
    kernel->pageable_nanoseconds += record->is_pageable ? duration : 0;
    totals->current_calls++;
    return kernel;
}

static int by_total(const void *a, const void *b)
{
    const Kernel *x = *(Kernel *const *)a, *y = *(Kernel *const *)b;
    if (x->overall.total != y->overall.total)
        return x->overall.total > y->overall.total ? -1 : 1;
    return strcmp(x->signature, y->signature);
}

/* All who want one name give it up, so that which of them ran first cannot matter. A name that has
 * been settled stays, since a case has it. */
static void settle_names(KernelTotals *totals)
{
    Arena *arena = totals->arena, *scratch = arena_new();
    Map contested = {0};
    map_put(scratch, &contested, CASE_TOTAL, totals);
    LIST_EACH (each, &totals->kernels) {
        Kernel *kernel = *each, *holder = map_get(&totals->by_name, kernel->name);
        if (!holder)
            map_put(arena, &totals->by_name, kernel->name, kernel);
        else if (holder != kernel)
            map_put(scratch, &contested, kernel->name, totals);
    }
    LIST_EACH (each, &totals->kernels) {
        Kernel *kernel = *each;
        if (!kernel->is_ranked && kernel->kind == RECORD_KERNEL &&
            map_get(&contested, kernel->name))
            kernel->name = arena_text(arena, kernel_distinct_name(scratch, kernel->symbol));
        kernel->is_ranked = true;
    }
    arena_free(scratch);
}

void kernel_totals_rank(KernelTotals *totals)
{
    settle_names(totals);
    if (totals->kernels.count)
        qsort(totals->kernels.items, totals->kernels.count, sizeof(Kernel *), by_total);
}

void kernel_totals_start_process(KernelTotals *totals)
{
    LIST_EACH (each, &totals->kernels) {
        Kernel *kernel = *each;
        kernel->current = (Durations){.sample = kernel->current.sample};
        kernel->current.sample.count = kernel->strata.count = 0;
        kernel->bytes = kernel->pageable_nanoseconds = 0;
    }
    totals->current_calls = 0;
}
