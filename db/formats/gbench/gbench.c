#include "db/formats/gbench/gbench.h"

#include "common/base/text.h"
#include "common/base/units.h"
#include "common/model/names.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMESAKES = 1000 };

/* The cases that share a name, each from a family of its own. */
typedef struct {
    double family;
    Case *c;
} Namesake;
typedef LIST(Namesake) Namesakes;

/* Rows that end like aggregates of one case, in a file that does not say what they are. */
typedef LIST(GbenchRow) Suspects;

struct Gbench {
    Reader *reader;
    GbenchRow row;
    Map namesakes, suspects, counter_units;
    LIST(Namesakes *) shared_names;
    LIST(Suspects *) all_suspects;
};

Gbench *gbench_new(Reader *reader)
{
    Gbench *gbench = ARENA_NEW(reader->arena, Gbench);
    gbench->reader = reader;
    return gbench;
}

GbenchRow *gbench_start_row(Gbench *gbench)
{
    GbenchRow *row = &gbench->row;
    *row = (GbenchRow){.counters = row->counters};
    row->family = row->repetitions = row->iterations = row->real_time = row->cpu_time = NAN;
    row->counters.count = 0;
    return row;
}

/* The parts of a name that say how a case was timed, rather than what it is. */
static bool is_setting(const char *part, size_t length)
{
    static const char *const settings[] = {"/manual_time", "/real_time",        "/process_time",
                                           "/repeats:",    "/min_warmup_time:", "/min_time:",
                                           "/iterations:"};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (text_starts_with(part, settings[i]))
            return length == strlen(settings[i]) || text_ends_with(settings[i], ":");
    return false;
}

static const char *without_settings(Arena *arena, const char *name)
{
    Text alias = text_new(arena);
    for (size_t length; *name; name += length) {
        length = 1 + strcspn(name + 1, "/");
        if (!is_setting(name, length))
            text_add_slice(&alias, name, length);
    }
    return alias.bytes;
}

/* The second family to use a name has it with "#2" after the benchmark's own part. */
static Case *add_case(Reader *reader, const char *name, size_t ordinal)
{
    if (ordinal > 1) {
        size_t length = strcspn(name, "/");
        const char *family = arena_slice(reader->arena, name, length);
        name = arena_format(reader->arena, "%s%s", name_numbered(reader->arena, family, ordinal),
                            name + length);
    }
    Case *c = reader_case(reader, name, without_settings(reader->arena, name));
    if (c) {
        c->on_gpu = strstr(name, "/manual_time"); /* the way to report CUDA events' times */
        c->timer = c->on_gpu ? TIMER_MANUAL : TIMER_REAL;
    }
    return c;
}

static Case *find_case(Gbench *gbench, const char *name, double family)
{
    Reader *reader = gbench->reader;
    Namesakes *namesakes = map_get(&gbench->namesakes, name);
    if (!namesakes) {
        namesakes = ARENA_NEW(reader->arena, Namesakes);
        map_put(reader->arena, &gbench->namesakes, arena_text(reader->arena, name), namesakes);
    }
    LIST_EACH (namesake, namesakes)
        if (!islessgreater(namesake->family, family))
            return namesake->c;
    if (namesakes->count == MOST_NAMESAKES) {
        reader_fail(reader, "more families than the limit of %d are named %s", MOST_NAMESAKES,
                    name);
        return NULL;
    }
    Case *c = add_case(reader, name, namesakes->count + 1);
    if (c)
        LIST_PUSH(reader->arena, namesakes, (Namesake){family, c});
    if (c && namesakes->count == 2)
        LIST_PUSH(reader->arena, &gbench->shared_names, namesakes);
    return c;
}

/* Random interleaving shuffles the rows, but "#2" must mean the same family in every file. */
static void order_by_family(Namesakes *namesakes)
{
    for (size_t i = 1; i < namesakes->count; i++) {
        for (Namesake *b = &namesakes->items[i]; b > namesakes->items && b[-1].family > b->family;
             b--) {
            Namesake *a = b - 1, first = *a;
            Case x = *a->c, y = *b->c;
            *a->c = y, a->c->name = x.name, a->c->alias = x.alias, a->c->benchmark = x.benchmark;
            *b->c = x, b->c->name = y.name, b->c->alias = y.alias, b->c->benchmark = y.benchmark;
            a->family = b->family;
            b->family = first.family;
        }
    }
}

static Unit counter_unit(Gbench *gbench, const Counter *counter)
{
    Arena *arena = gbench->reader->arena;
    Unit *unit = map_get(&gbench->counter_units, counter->name);
    if (!unit) {
        Heading heading = heading_parse(arena, counter->name);
        unit = ARENA_NEW(arena, Unit);
        *unit = heading_is_measured(&heading) ? heading.unit
                : counter->is_rate            ? (Unit){UNIT_PER_SECOND, 1}
                                              : NO_UNIT;
        map_put(arena, &gbench->counter_units, arena_text(arena, counter->name), unit);
    }
    return *unit;
}

/* `aggregate` is NULL for a repetition. */
static bool add_value(Reader *reader, Case *c, const GbenchRow *row, const char *aggregate,
                      const char *metric, const char *unit, double value)
{
    if (!aggregate)
        return reader_sample(reader, c, metric, unit, value);
    Series *series = reader_series(reader, reader->run, c, metric, unit);
    if (!series)
        return false;
    if (!series->summaries.count)
        LIST_PUSH(reader->run->arena, &series->summaries,
                  (Summary){NAN, NAN, NAN, .count = summary_count(row->repetitions)});
    Summary *summary = series->summaries.items;
    *(text_equal(aggregate, "median") ? &summary->median
      : text_equal(aggregate, "mean") ? &summary->mean
                                      : &summary->deviation) = value;
    return true;
}

static bool add_values(Gbench *gbench, Case *c, const GbenchRow *row, const char *aggregate)
{
    Reader *reader = gbench->reader;
    const char *time_unit = row->time_unit ? row->time_unit : "ns"; /* once the only one */
    double seconds = unit_seconds(time_unit);
    if (seconds == 0)
        return reader_fail(reader, "%s has the time unit '%s', which is none of ns, us, ms and s",
                           row->name, time_unit);
    properties_set(reader->run->arena, &c->attributes, ATTRIBUTE_TIME_UNIT, time_unit);
    if (!text_equal(aggregate, "stddev"))
        case_note_step(reader->run, c, row->real_time * seconds, row->time_step * seconds);
    if (row->label && *row->label)
        properties_set(reader->run->arena, &c->attributes, ATTRIBUTE_LABEL, row->label);

    bool ok =
        add_value(reader, c, row, aggregate, METRIC_TIME, UNIT_SECONDS, row->real_time * seconds) &&
        (isnan(row->cpu_time) || add_value(reader, c, row, aggregate, METRIC_CPU_TIME, UNIT_SECONDS,
                                           row->cpu_time * seconds));
    LIST_EACH (counter, &row->counters) {
        if (!ok)
            return false;
        Unit unit = counter_unit(gbench, counter);
        const char *metric = text_equal(counter->name, METRIC_TIME)       ? "time_counter"
                             : text_equal(counter->name, METRIC_CPU_TIME) ? "cpu_time_counter"
                                                                          : counter->name;
        ok = add_value(reader, c, row, aggregate, metric, unit.base, counter->value * unit.scale);
    }
    return ok;
}

static bool add_to_case(Gbench *gbench, const GbenchRow *row, const char *name,
                        const char *aggregate)
{
    Case *c = find_case(gbench, name, row->family);
    if (!c)
        return false;
    if (row->status != STATUS_OK)
        case_set_status(gbench->reader->run, c, row->status, row->message);
    else if (!aggregate || text_is_among(aggregate, TEXTS("mean", "median", "stddev")))
        return add_values(gbench, c, row, aggregate);
    return true;
}

/* The name up to its last underscore, which it has. */
static const char *stem_of(Arena *arena, const char *name)
{
    return arena_slice(arena, name, (size_t)(strrchr(name, '_') - name));
}

static bool add_aggregate(Gbench *gbench, const GbenchRow *row, const char *aggregate)
{
    const char *name = row->run_name;
    if (!name) {
        size_t length = strlen(row->name), ending = strlen(aggregate) + 1;
        bool has_ending = length > ending && row->name[length - ending] == '_' &&
                          text_ends_with(row->name, aggregate);
        name = arena_slice(gbench->reader->arena, row->name, has_ending ? length - ending : length);
    }
    return add_to_case(gbench, row, name, aggregate);
}

static GbenchRow copy_row(Arena *arena, const GbenchRow *row)
{
    GbenchRow copy = *row;
    copy.name = arena_text(arena, row->name);
    copy.time_unit = arena_text(arena, row->time_unit);
    copy.label = arena_text(arena, row->label);
    copy.run_type = copy.run_name = copy.aggregate_name = copy.message = NULL;
    memset(&copy.counters, 0, sizeof copy.counters);
    LIST_EACH (counter, &row->counters)
        LIST_PUSH(arena, &copy.counters,
                  (Counter){arena_text(arena, counter->name), counter->value, counter->is_rate});
    return copy;
}

/* "reduce_mean" may be an aggregate of "reduce", or a benchmark. Such a row waits for the end of
 * the file, and so does any other statistic of that case: they all show one iteration count. */
static bool hold_suspect(Gbench *gbench, const GbenchRow *row, const char *ending)
{
    Arena *arena = gbench->reader->arena;
    bool usual = text_is_among(ending, TEXTS("mean", "median", "stddev", "cv"));
    if (!usual && (!gbench->suspects.count || strchr(ending, '/')))
        return false;
    const char *stem = stem_of(arena, row->name);
    Suspects *suspects = map_get(&gbench->suspects, stem);
    if (!usual && (!suspects || suspects->items[0].iterations != row->iterations))
        return false;
    if (!suspects) {
        suspects = ARENA_NEW(arena, Suspects);
        map_put(arena, &gbench->suspects, stem, suspects);
        LIST_PUSH(arena, &gbench->all_suspects, suspects);
    }
    LIST_PUSH(arena, suspects, copy_row(arena, row));
    return true;
}

/* Aggregates come as a set, under different endings and with one iteration count. But so might a
 * mean and a median filter: it takes the repetitions themselves, or their spread, to be sure. */
static bool are_aggregates(const Gbench *gbench, const Suspects *suspects)
{
    const GbenchRow *first = suspects->items;
    bool is_set = false, has_spread = false;
    LIST_EACH (row, suspects) {
        is_set |= !text_equal(row->name, first->name) &&
                  !islessgreater(row->iterations, first->iterations);
        has_spread |= text_ends_with(row->name, "_stddev") && row->iterations != 1;
    }
    return is_set &&
           (has_spread || map_get(&gbench->namesakes, stem_of(gbench->reader->arena, first->name)));
}

static bool release_suspects(Gbench *gbench, Suspects *suspects)
{
    bool aggregates = are_aggregates(gbench, suspects), ok = true;
    LIST_EACH (row, suspects) {
        /* Since 2018 an aggregate's iterations are its repetitions. Before, they were far more. */
        if (isnan(row->repetitions) && row->iterations <= 100)
            row->repetitions = row->iterations;
        ok = ok && (aggregates ? add_aggregate(gbench, row, strrchr(row->name, '_') + 1)
                               : add_to_case(gbench, row, row->name, NULL));
    }
    return ok;
}

bool gbench_add_row(Gbench *gbench, const GbenchRow *row)
{
    const char *underscore = strrchr(row->name, '_'), *ending = underscore ? underscore + 1 : "";
    bool measured = text_equal(row->run_type, "iteration") || row->status != STATUS_OK;
    if (measured)
        return add_to_case(gbench, row, row->name, NULL);
    if (text_is_among(ending, TEXTS("BigO", "RMS")) && !(row->iterations > 0))
        return true; /* a fitted complexity, which is no time */
    if (row->aggregate_name && *row->aggregate_name)
        return add_aggregate(gbench, row, row->aggregate_name);
    return (underscore && hold_suspect(gbench, row, ending)) ||
           add_to_case(gbench, row, row->name, NULL);
}

bool gbench_finish(Gbench *gbench)
{
    LIST_EACH (suspects, &gbench->all_suspects)
        if (!release_suspects(gbench, *suspects))
            return false;
    LIST_EACH (namesakes, &gbench->shared_names)
        order_by_family(*namesakes);
    return !gbench->reader->error->code;
}

void gbench_read_context(Reader *reader, const char *line)
{
    Arena *arena = reader->arena;
    if (text_starts_with(line, "Running ")) {
        reader_describe(reader, "executable", line + strlen("Running "));
    } else if (text_starts_with(line, "Run on (")) {
        line += strlen("Run on (");
        reader_describe(reader, "num_cpus", arena_slice(arena, line, strspn(line, "0123456789")));
    } else if (strspn(line, "0123456789-") == strlen("2026-03-01") &&
               !line[strspn(line, "0123456789-+:TZ ")]) {
        reader_date(reader, line);
    } else if (text_starts_with(line, "***WARNING*** Library was built as DEBUG")) {
        reader_describe(reader, "library_build_type", "debug");
    } else if (islower((unsigned char)*line)) { /* as AddCustomContext prints it */
        size_t length = strcspn(line, ": ");
        if (text_starts_with(line + length, ": "))
            reader_describe(reader, arena_slice(arena, line, length), line + length + 2);
    }
}
