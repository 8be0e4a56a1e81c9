#include "reports/text/compare_py_json.h"

#include "common/base/text.h"

#include <math.h>
#include <stdio.h>

enum { BEFORE, AFTER, OPTIMAL_REPETITIONS = 9 };

typedef struct {
    const char *name;
    double seconds;
} TimeUnit;

static const TimeUnit time_units[] = {{"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}};

/* One case. Where there is no second clock, `cpu` is `real`: readers of a dump expect both. */
typedef struct {
    const Row *real, *cpu;
    TimeUnit unit;
} Entry;

typedef struct {
    double real[2], cpu[2];
} Times;

/* Fifteen digits undo the rounding of a time's trip through seconds. */
static void add_number(Text *text, const char *before, double number)
{
    text_add(text, before);
    if (isfinite(number))
        text_printf(text, "%.15g", number);
    else
        text_add(text, "null");
}

static double change(const double times[2])
{
    return times[BEFORE] == times[AFTER] ? 0 : (times[AFTER] - times[BEFORE]) / times[BEFORE];
}

static void add_times(Text *text, Times times, double unit_seconds)
{
    add_number(text, "{\"real_time\": ", times.real[BEFORE] / unit_seconds);
    add_number(text, ", \"cpu_time\": ", times.cpu[BEFORE] / unit_seconds);
    add_number(text, ", \"real_time_other\": ", times.real[AFTER] / unit_seconds);
    add_number(text, ", \"cpu_time_other\": ", times.cpu[AFTER] / unit_seconds);
    add_number(text, ", \"time\": ", change(times.real));
    add_number(text, ", \"cpu\": ", change(times.cpu));
    text_add(text, "}");
}

static void open_entry(Text *text, const char *name, const char *label)
{
    text_add(text, text->length ? ",\n {\"name\": " : "[{\"name\": ");
    text_add_json(text, name);
    text_add(text, ", \"label\": ");
    text_add_json(text, label ? label : "");
    text_add(text, ", \"measurements\": [");
}

/* Leaves the entry open inside its "utest". */
static void close_measurements(Text *text, const char *unit, const char *aggregate)
{
    text_printf(text,
                "], \"time_unit\": \"%s\", \"run_type\": \"%s\", \"aggregate_name\": \"%s\", "
                "\"utest\": {",
                unit, *aggregate ? "aggregate" : "iteration", aggregate);
}

static Times medians_of(const Entry *entry)
{
    return (Times){{entry->real->before.value, entry->real->after.value},
                   {entry->cpu->before.value, entry->cpu->after.value}};
}

static double sample_at(const Measure *measure, size_t index)
{
    const Series *series = measure->series;
    return index < series->samples.count ? series->samples.items[index].value : NAN;
}

/* Repetitions side by side, as far as both sides have them; without any, the two medians. */
static void add_measurements(Text *text, const Entry *entry)
{
    const Row *real = entry->real, *cpu = entry->cpu;
    size_t written = 0;
    for (size_t i = 0; i < real->before.series->samples.count; i++) {
        Times times = {{sample_at(&real->before, i), sample_at(&real->after, i)},
                       {sample_at(&cpu->before, i), sample_at(&cpu->after, i)}};
        if (series_can_use(real->before.series, times.real[BEFORE]) &&
            series_can_use(real->after.series, times.real[AFTER])) {
            text_add(text, written++ ? ", " : "");
            add_times(text, times, entry->unit.seconds);
        }
    }
    if (!written)
        add_times(text, medians_of(entry), entry->unit.seconds);
}

static void add_utest(Text *text, const Entry *entry)
{
    size_t before = entry->real->before.samples, after = entry->real->after.samples;
    bool optimal = before >= OPTIMAL_REPETITIONS && after >= OPTIMAL_REPETITIONS;
    text_printf(text, "\"have_optimal_repetitions\": %s", optimal ? "true" : "false");
    add_number(text, ", \"cpu_pvalue\": ", entry->cpu->p);
    add_number(text, ", \"time_pvalue\": ", entry->real->p);
    text_printf(text, ", \"nr_of_repetitions\": %zu, \"nr_of_repetitions_other\": %zu", before,
                after);
}

static const char *const aggregates[] = {"mean", "median", "stddev", "cv"};

/* NAN unless the side is one file, which reported this aggregate. */
static double aggregate_of(const Measure *measure, size_t which)
{
    const Summary *summary = measure->series->summaries.items;
    if (measure->series->summaries.count != 1)
        return NAN;
    return (double[]){summary->mean, summary->median, summary->deviation,
                      summary->deviation / summary->mean}[which];
}

static void add_entry(Text *text, const Entry *entry, bool with_utest)
{
    const Row *real = entry->real, *cpu = entry->cpu;
    const char *label = properties_get(&real->subject->attributes, ATTRIBUTE_LABEL);
    open_entry(text, real->subject->name, label);
    add_measurements(text, entry);
    close_measurements(text, entry->unit.name, "");
    if (with_utest && !isnan(real->p))
        add_utest(text, entry);
    text_add(text, "}}");

    for (size_t i = 0; i < COUNT_OF(aggregates); i++) {
        Times times = {{aggregate_of(&real->before, i), aggregate_of(&real->after, i)},
                       {aggregate_of(&cpu->before, i), aggregate_of(&cpu->after, i)}};
        if (isnan(times.real[BEFORE]) || isnan(times.real[AFTER]))
            continue;
        open_entry(text, arena_format(text->arena, "%s_%s", real->subject->name, aggregates[i]),
                   label);
        add_times(text, times, text_equal(aggregates[i], "cv") ? 1 : entry->unit.seconds);
        close_measurements(text, entry->unit.name, aggregates[i]);
        text_add(text, "}}");
    }
}

static bool is_time(const Row *row, const char *metric)
{
    return text_equal(row->metric, metric) && text_equal(row->unit, UNIT_SECONDS) &&
           !isnan(row->ratio);
}

/* The rows of one case are not always adjacent, so those of the second clock are found by name. */
static Entry make_entry(const Row *real, const Map *cpu_rows)
{
    const Row *cpu = map_get(cpu_rows, real->subject->name);
    Entry entry = {real, cpu ? cpu : real, time_units[0]};
    for (size_t i = 0; i < COUNT_OF(time_units); i++)
        if (text_equal(properties_get(&real->subject->attributes, ATTRIBUTE_TIME_UNIT),
                       time_units[i].name))
            entry.unit = time_units[i];
    return entry;
}

static void add_geomean(Text *text, Times logs, size_t count)
{
    for (size_t side = BEFORE; side <= AFTER; side++) {
        logs.real[side] = exp(logs.real[side] / (double)count);
        logs.cpu[side] = exp(logs.cpu[side] / (double)count);
    }
    open_entry(text, "OVERALL_GEOMEAN", NULL);
    add_times(text, logs, 1);
    close_measurements(text, "s", "geomean");
    text_add(text, "}}");
}

static const char *render(Arena *arena, const Comparison *comparison, bool with_utest)
{
    Map cpu_rows = {0};
    LIST_EACH (row, &comparison->rows)
        if (is_time(*row, METRIC_CPU_TIME))
            map_put(arena, &cpu_rows, (*row)->subject->name, *row);
    Text text = text_new(arena);
    Times logs = {0};
    size_t count = 0;
    LIST_EACH (row, &comparison->rows) {
        if (!is_time(*row, METRIC_TIME))
            continue;
        Entry entry = make_entry(*row, &cpu_rows);
        add_entry(&text, &entry, with_utest);
        for (size_t side = BEFORE; side <= AFTER; side++) {
            logs.real[side] += log(medians_of(&entry).real[side]);
            logs.cpu[side] += log(medians_of(&entry).cpu[side]);
        }
        count++;
    }
    if (count)
        add_geomean(&text, logs, count);
    text_add(&text, count ? "]\n" : "[]\n");
    return text.bytes;
}

bool compare_py_json_write(const char *path, const Comparison *comparison, bool with_utest,
                           Error *error)
{
    FILE *file = fopen(path, "we");
    if (!file)
        return error_system(error, "cannot write the dump to %s", path);
    Arena *arena = arena_new();
    bool written = fputs(render(arena, comparison, with_utest), file) >= 0;
    arena_free(arena);
    return (fclose(file) == 0 && written) ||
           error_system(error, "cannot write the dump to %s", path);
}
