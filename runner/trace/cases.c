#include "runner/trace/cases.h"

#include "common/base/units.h"
#include "common/model/traces.h"
#include "runner/trace/kernel_names.h"
#include "runner/trace/shapes.h"

#include <math.h>

#define METRIC_TOTAL_TIME "total_time"
#define METRIC_DURATION "duration"

static double seconds(double nanoseconds)
{
    return nanoseconds / 1e9;
}

static void add_value(Run *run, Case *c, const char *metric, const char *unit, double value,
                      uint32_t process)
{
    Series *series = case_series(run, c, metric, unit);
    LIST_PUSH(run->arena, &series->samples, (Sample){value, process, NO_ROUND});
}

static Case *find_or_add_case(Run *run, const char *name)
{
    Case *c = run_find_case(run, name);
    if (c)
        return c;
    c = run_add_case(run, name, name);
    c->timer = TIMER_TRACE;
    c->on_gpu = true;
    case_series(run, c, METRIC_TIME, UNIT_SECONDS);
    return c;
}

static void add_sums(Run *run, Case *c, const Durations *durations, uint32_t process)
{
    add_value(run, c, METRIC_TOTAL_TIME, UNIT_SECONDS, seconds((double)durations->total), process);
    add_value(run, c, METRIC_CALLS, UNIT_COUNT, (double)durations->calls, process);
}

/* A kernel with several shapes has several typical durations. Their median would be blind to all
 * shapes but one, so the time is the mean of every call. The gaps between shapes are the program's
 * doing and no noise, so the spread is that within them. */
static Summary summarise(const Kernel *kernel, uint32_t process)
{
    uint64_t calls = kernel->current.calls, freedom = calls - kernel->strata.count;
    double squares = 0;
    LIST_EACH (stratum, &kernel->strata)
        squares += stratum->squares;
    return (Summary){.median = NAN,
                     .mean = seconds((double)kernel->current.total / (double)calls),
                     .deviation = freedom ? seconds(sqrt(squares / (double)freedom)) : NAN,
                     .process = process,
                     .count = calls < UINT32_MAX ? (uint32_t)calls : UINT32_MAX};
}

static void set_pageable_share(Arena *arena, Case *c, uint64_t pageable, uint64_t total)
{
    if (pageable)
        properties_set(arena, &c->attributes, ATTRIBUTE_PAGEABLE_SHARE,
                       arena_format(arena, "%.3f", (double)pageable / (double)total));
}

static void describe_kernel(Arena *arena, Case *c, const Kernel *kernel)
{
    c->alias = kernel_family(arena, kernel->symbol);
    c->work.bytes = (double)kernel->bytes / (double)kernel->current.calls;
    if (kernel->kind == RECORD_KERNEL)
        properties_set(arena, &c->attributes, ATTRIBUTE_SIGNATURE, kernel->signature);
    set_pageable_share(arena, c, kernel->pageable_nanoseconds, kernel->current.total);
    shapes_describe(arena, c, kernel);
}

static void add_kernel(Run *run, const Kernel *kernel, uint32_t process)
{
    Case *c = find_or_add_case(run, kernel->name);
    Series *time = case_find_series(c, METRIC_TIME);
    if (!time->summaries.count)
        describe_kernel(run->arena, c, kernel);
    LIST_PUSH(run->arena, &time->summaries, summarise(kernel, process));
    add_sums(run, c, &kernel->current, process);
    LIST_EACH (duration, &kernel->current.sample)
        add_value(run, c, METRIC_DURATION, UNIT_SECONDS, seconds(*duration), process);
}

void cases_add(Run *run, const KernelTotals *totals, uint32_t process)
{
    Case *total = find_or_add_case(run, CASE_TOTAL);
    Durations all = {0};
    uint64_t pageable_nanoseconds = 0;
    LIST_EACH (kernel, &totals->kernels) {
        all.calls += (*kernel)->current.calls;
        all.total += (*kernel)->current.total;
        pageable_nanoseconds += (*kernel)->pageable_nanoseconds;
        if ((*kernel)->current.calls)
            add_kernel(run, *kernel, process);
    }
    if (process == 0)
        set_pageable_share(run->arena, total, pageable_nanoseconds, all.total);
    add_value(run, total, METRIC_TIME, UNIT_SECONDS, seconds((double)all.total), process);
    add_sums(run, total, &all, process);
}
