/* Google Benchmark's JSON: --benchmark_out=FILE, or --benchmark_format=json. */
#include "db/formats/io/json.h"
#include "db/formats/gbench/gbench.h"

#include "common/base/text.h"

#include <math.h>
#include <string.h>

typedef struct {
    Reader *reader;
    Gbench *gbench;
} State;

typedef enum { TEXT, NUMBER, FAILURE, SKIP, IGNORED } Kind;

#define FIELD(key, kind, member)               \
    {                                          \
        key, kind, offsetof(GbenchRow, member) \
    }

/* Any other number in a row is a counter. */
static const struct {
    const char *key;
    Kind kind;
    size_t offset;
} fields[] = {
    FIELD("name", TEXT, name),
    FIELD("family_index", NUMBER, family),
    {"per_family_instance_index", IGNORED, 0},
    FIELD("run_name", TEXT, run_name),
    FIELD("run_type", TEXT, run_type),
    FIELD("repetitions", NUMBER, repetitions),
    {"repetition_index", IGNORED, 0},
    {"threads", IGNORED, 0},
    FIELD("aggregate_name", TEXT, aggregate_name),
    {"error_occurred", FAILURE, 0},
    FIELD("error_message", TEXT, message),
    {"skipped", SKIP, 0},
    FIELD("skip_message", TEXT, message),
    FIELD("iterations", NUMBER, iterations),
    FIELD("real_time", NUMBER, real_time),
    FIELD("cpu_time", NUMBER, cpu_time),
    FIELD("time_unit", TEXT, time_unit),
    FIELD("label", TEXT, label),
};

/* They mostly come in the table's order, so the search starts after the last one found. */
static size_t find_field(const char *key, size_t *next)
{
    for (size_t tried = 0; tried < COUNT_OF(fields); tried++) {
        size_t i = (*next)++ % COUNT_OF(fields);
        if (*key == *fields[i].key && strcmp(key, fields[i].key) == 0)
            return i;
    }
    return COUNT_OF(fields);
}

static void read_field(Arena *arena, GbenchRow *row, const char *key, Json *value, size_t *next)
{
    size_t i = find_field(key, next);
    if (i == COUNT_OF(fields)) {
        if (json_is_number(value) || !isnan(json_number(value)))
            LIST_PUSH(arena, &row->counters, (Counter){key, json_number(value), false});
        return;
    }
    void *field = (char *)row + fields[i].offset;
    Kind kind = fields[i].kind;
    if (kind == NUMBER)
        *(double *)field = json_number(value);
    else if (kind == TEXT && json_text(value))
        *(const char **)field = json_text(value);
    else if ((kind == FAILURE || kind == SKIP) && json_is_true(value))
        row->status = kind == FAILURE ? STATUS_FAILED : STATUS_SKIPPED;
}

/* A time may be NaN, which other tools rewrite as null, and a fitted complexity has none. */
static bool may_lack_time(Json *result)
{
    for (JsonWalk each = json_walk(result); json_next(&each);) {
        if (text_equal(each.key, "real_time"))
            return !each.value || json_is_number(each.value);
        if (text_equal(each.key, "big_o") || text_equal(each.key, "rms"))
            return true;
    }
    return false;
}

static bool read_row(void *context, Json *result)
{
    State *state = context;
    GbenchRow *row = gbench_start_row(state->gbench);
    size_t next = 0;
    for (JsonWalk each = json_walk(result); json_next(&each) && each.key;)
        read_field(state->reader->arena, row, each.key, each.value, &next);
    if (!row->name)
        return reader_fail(state->reader, "the benchmark that ends here has no \"name\"");
    if (isnan(row->real_time) && row->status == STATUS_OK && !may_lack_time(result))
        return reader_fail(state->reader, "%s has no number as its \"real_time\"", row->name);
    return gbench_add_row(state->gbench, row);
}

static void read_context(void *context, const char *key, Json *value)
{
    Reader *reader = ((State *)context)->reader;
    if (!text_equal(key, "context"))
        return;
    for (JsonWalk each = json_walk(value); json_next(&each) && each.key;) {
        if (text_equal(each.key, "date"))
            reader_date(reader, json_text(each.value));
        else if (text_equal(each.key, "host_name"))
            reader_describe(reader, ENV_HOST, json_text(each.value));
        else if (text_is_among(each.key, TEXTS("gpu", "gpu_name")))
            reader_describe(reader, ENV_GPU, json_text(each.value));
        else if (!text_equal(each.key, "json_schema_version"))
            reader_describe(reader, each.key, json_text(each.value));
    }
}

static bool recognise(const Reader *reader)
{
    const Head *head = reader->head;
    /* A file that was cut off before its first row has only its context to show. */
    return json_head_has(head, "benchmarks")
               ? json_head_has(head, "real_time") || json_head_has(head, "error_occurred") ||
                     head->final
               : head->final && json_head_has(head, "context");
}

static bool read_file(Reader *reader)
{
    static const JsonLayout layout = {"benchmarks", read_row, read_context};
    State state = {reader, gbench_new(reader)};
    return json_read(reader, &layout, &state) && gbench_finish(state.gbench);
}

const InputFormat gbench_json_format = {"Google Benchmark JSON", recognise, read_file};
