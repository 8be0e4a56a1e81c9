#include "reports/text/compare_py_json.h"

#include "common/base/text.h"
#include "common/output/json_writer.h"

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
static void put_number(JsonWriter *json, const char *key, double number)
{
    if (isfinite(number))
        json_put_digits(json, key, "%.15g", number);
    else
        json_put_text(json, key, NULL);
}

static double change(const double times[2])
{
    return times[BEFORE] == times[AFTER] ? 0 : (times[AFTER] - times[BEFORE]) / times[BEFORE];
}

static void add_times(JsonWriter *json, Times times, double unit_seconds)
{
    json_open(json, NULL, "{");
    put_number(json, "real_time", times.real[BEFORE] / unit_seconds);
    put_number(json, "cpu_time", times.cpu[BEFORE] / unit_seconds);
    put_number(json, "real_time_other", times.real[AFTER] / unit_seconds);
    put_number(json, "cpu_time_other", times.cpu[AFTER] / unit_seconds);
    put_number(json, "time", change(times.real));
    put_number(json, "cpu", change(times.cpu));
    json_close(json, "}");
}

static void open_entry(JsonWriter *json, const char *name, const char *label)
{
    json_new_line(json, 1);
    json_open(json, NULL, "{");
    json_put_text(json, "name", name);
    json_put_text(json, "label", label ? label : "");
    json_open(json, "measurements", "[");
}

/* Leaves the entry open inside its "utest". */
static void close_measurements(JsonWriter *json, const char *unit, const char *aggregate)
{
    json_close(json, "]");
    json_put_text(json, "time_unit", unit);
    json_put_text(json, "run_type", *aggregate ? "aggregate" : "iteration");
    json_put_text(json, "aggregate_name", aggregate);
    json_open(json, "utest", "{");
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
static void add_measurements(JsonWriter *json, const Entry *entry)
{
    const Row *real = entry->real, *cpu = entry->cpu;
    bool has_any = false;
    for (size_t i = 0; i < real->before.series->samples.count; i++) {
        Times times = {{sample_at(&real->before, i), sample_at(&real->after, i)},
                       {sample_at(&cpu->before, i), sample_at(&cpu->after, i)}};
        if (series_can_use(real->before.series, times.real[BEFORE]) &&
            series_can_use(real->after.series, times.real[AFTER])) {
            has_any = true;
            add_times(json, times, entry->unit.seconds);
        }
    }
    if (!has_any)
        add_times(json, medians_of(entry), entry->unit.seconds);
}

static void add_utest(JsonWriter *json, const Entry *entry)
{
    size_t before = entry->real->before.samples, after = entry->real->after.samples;
    bool optimal = before >= OPTIMAL_REPETITIONS && after >= OPTIMAL_REPETITIONS;
    json_put_bool(json, "have_optimal_repetitions", optimal);
    put_number(json, "cpu_pvalue", entry->cpu->p);
    put_number(json, "time_pvalue", entry->real->p);
    put_number(json, "nr_of_repetitions", (double)before);
    put_number(json, "nr_of_repetitions_other", (double)after);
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

static void add_entry(JsonWriter *json, const Entry *entry, bool with_utest)
{
    const Row *real = entry->real, *cpu = entry->cpu;
    const char *label = properties_get(&real->subject->attributes, ATTRIBUTE_LABEL);
    open_entry(json, real->subject->name, label);
    add_measurements(json, entry);
    close_measurements(json, entry->unit.name, "");
    if (with_utest && !isnan(real->p))
        add_utest(json, entry);
    json_close(json, "}}");

    for (size_t i = 0; i < COUNT_OF(aggregates); i++) {
        Times times = {{aggregate_of(&real->before, i), aggregate_of(&real->after, i)},
                       {aggregate_of(&cpu->before, i), aggregate_of(&cpu->after, i)}};
        if (isnan(times.real[BEFORE]) || isnan(times.real[AFTER]))
            continue;
        open_entry(json,
                   arena_format(json->text.arena, "%s_%s", real->subject->name, aggregates[i]),
                   label);
        add_times(json, times, text_equal(aggregates[i], "cv") ? 1 : entry->unit.seconds);
        close_measurements(json, entry->unit.name, aggregates[i]);
        json_close(json, "}}");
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

static void add_geomean(JsonWriter *json, Times logs, size_t count)
{
    for (size_t side = BEFORE; side <= AFTER; side++) {
        logs.real[side] = exp(logs.real[side] / (double)count);
        logs.cpu[side] = exp(logs.cpu[side] / (double)count);
    }
    open_entry(json, "OVERALL_GEOMEAN", NULL);
    add_times(json, logs, 1);
    close_measurements(json, "s", "geomean");
    json_close(json, "}}");
}

static void render(FILE *out, Arena *arena, const Comparison *comparison, bool with_utest)
{
    Map cpu_rows = {0};
    LIST_EACH (row, &comparison->rows)
        if (is_time(*row, METRIC_CPU_TIME))
            map_put(arena, &cpu_rows, (*row)->subject->name, *row);
    JsonWriter json = json_to_file(arena, out);
    json_open(&json, NULL, "[");
    Times logs = {0};
    size_t count = 0;
    LIST_EACH (row, &comparison->rows) {
        if (!is_time(*row, METRIC_TIME))
            continue;
        Entry entry = make_entry(*row, &cpu_rows);
        add_entry(&json, &entry, with_utest);
        for (size_t side = BEFORE; side <= AFTER; side++) {
            logs.real[side] += log(medians_of(&entry).real[side]);
            logs.cpu[side] += log(medians_of(&entry).cpu[side]);
        }
        count++;
    }
    if (count)
        add_geomean(&json, logs, count);
    json_close(&json, "]");
    json_finish(&json);
}

bool compare_py_json_write(const char *path, const Comparison *comparison, bool with_utest,
                           Error *error)
{
    FILE *file = fopen(path, "we");
    if (!file)
        return error_system(error, "cannot write the dump to %s", path);
    Arena *arena = arena_new();
    render(file, arena, comparison, with_utest);
    bool written = !ferror(file);
    arena_free(arena);
    return (fclose(file) == 0 && written) ||
           error_system(error, "cannot write the dump to %s", path);
}
