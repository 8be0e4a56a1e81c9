/* Results into rows. */
#include "db/store/store.h"

#include "common/base/numbers.h"
#include "common/base/random.h"
#include "common/base/text.h"
#include "common/base/units.h"
#include "db/store/consistency.h"
#include "db/store/sql.h"

#include <math.h>

static void open_member(Text *json, const char *key)
{
    text_add(json, json->length ? "," : "{");
    text_add_json(json, key);
    text_add(json, ":");
}

static void open_element(Text *json)
{
    text_add(json, json->length ? "," : "[");
}

/* The finished object or array, or `if_empty`. */
static Value close_json(Text *json, const char *if_empty)
{
    if (!json->length)
        return sql_text(if_empty);
    text_add(json, json->bytes[0] == '{' ? "}" : "]");
    return sql_text(json->bytes);
}

static Value properties_json(Arena *scratch, const Properties *properties, const char *if_empty)
{
    Text json = text_new(scratch);
    LIST_EACH (property, properties) {
        open_member(&json, property->key);
        text_add_json(&json, property->value);
    }
    return close_json(&json, if_empty);
}

/* A value is a JSON number only if that reads back as the same text: "007" stays a string. */
static Value axes_json(Arena *scratch, const Axes *axes)
{
    Text json = text_new(scratch);
    LIST_EACH (axis, axes) {
        open_member(&json, axis->name);
        if (!isnan(axis->number) && !signbit(axis->number) &&
            text_equal(format_exact(axis->number).text, axis->text))
            text_add(&json, axis->text);
        else
            text_add_json(&json, axis->text);
    }
    return close_json(&json, "{}");
}

static Value words_json(Arena *scratch, const Words *words)
{
    Text json = text_new(scratch);
    LIST_EACH (word, words) {
        open_element(&json);
        text_add_json(&json, *word);
    }
    return close_json(&json, NULL);
}

static void add_series(Store *store, Arena *scratch, int64_t result, const Series *series,
                       uint32_t process)
{
    Text samples = text_new(scratch), rounds = text_new(scratch);
    Summary summary = {NAN, NAN, NAN, process, 0};
    Numbers usable = {0};
    bool has_rounds = false, has_summary = false;
    LIST_EACH (sample, &series->samples) {
        if (sample->process != process)
            continue;
        open_element(&samples);
        text_add(&samples, isfinite(sample->value) ? format_exact(sample->value).text : "null");
        open_element(&rounds);
        text_printf(&rounds, "%d", sample->round);
        has_rounds |= sample->round != NO_ROUND;
        summary.count++;
        if (series_can_use(series, sample->value))
            LIST_PUSH(scratch, &usable, sample->value);
    }
    sort_numbers(usable.items, usable.count);
    if (usable.count)
        summary.median = quantile(usable.items, usable.count, 0.5);
    LIST_EACH (reported, &series->summaries) {
        if (reported->process == process && !usable.count) {
            summary = *reported;
            has_summary = true;
            text_clear(&samples);
        }
    }
    if (!samples.length && !has_summary)
        return;
    SQL_RUN(store,
            "INSERT INTO series (result, metric, unit, better, count, median, mean, deviation,"
            " samples, rounds) VALUES (?, ?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?)",
            sql_integer(result), sql_text(series->metric), sql_text(series->unit),
            sql_text(better_names[series->better]), sql_integer(summary.count),
            sql_real(summary.median), sql_real(summary.mean), sql_real(summary.deviation),
            close_json(&samples, NULL),
            has_rounds && !has_summary ? close_json(&rounds, NULL) : sql_text(NULL));
}

static int64_t find_or_add_case(Store *store, Arena *scratch, const Case *c)
{
    const Value identity[] = {sql_text(c->name),
                              sql_text(c->benchmark),
                              axes_json(scratch, &c->axes),
                              sql_text(c->alias ? c->alias : ""),
                              {0}};
    int64_t id = sql_finish(store, sql_query(store,
                                             "SELECT id FROM bench_case WHERE name = ? AND"
                                             " benchmark = ? AND axes = ? AND alias = ?",
                                             identity));
    if (id)
        return id;
    sql_finish(store, sql_query(store,
                                "INSERT INTO bench_case (name, benchmark, axes, alias)"
                                " VALUES (?, ?, ?, ?)",
                                identity));
    return sqlite3_last_insert_rowid(store->database);
}

void store_add_case(Store *store, const Run *run, const Case *c, uint32_t process)
{
    Arena *scratch = arena_new();
    int64_t case_id = find_or_add_case(store, scratch, c);
    SQL_RUN(store,
            "INSERT INTO result (run, bench_case, launch, variant, timer, on_gpu, bytes, flops,"
            " items, item_name, status, reason, attributes, notes, position)"
            " VALUES (?, ?, (SELECT id FROM launch WHERE uid = ?), ?, ?, ?, nullif(?, 0),"
            " nullif(?, 0), nullif(?, 0), ?, ?, ?, ?, ?, nullif(?, 0))",
            sql_integer(run->id), sql_integer(case_id), sql_text(run->processes.items[process].uid),
            sql_text(c->variant), sql_text(c->timer), sql_integer(c->on_gpu),
            sql_real(c->work.bytes), sql_real(c->work.flops), sql_real(c->work.items),
            sql_text(c->work.item_name), sql_text(status_names[c->status]), sql_text(c->reason),
            properties_json(scratch, &c->attributes, NULL), words_json(scratch, &c->notes),
            sql_integer((int64_t)c->position));
    int64_t result = sqlite3_last_insert_rowid(store->database);
    LIST_EACH (series, &c->series)
        add_series(store, scratch, result, *series, process);
    arena_free(scratch);
}

/* A process that is stored already stays as it is: a paired run may have brought it. */
static void join_process(Store *store, const Run *run, const Process *process, Value environment)
{
    SQL_RUN(store,
            "INSERT INTO launch (uid, started, environment) VALUES (?, ?, ?)"
            " ON CONFLICT (uid) DO NOTHING",
            sql_text(process->uid), sql_text(process->started), environment);
    SQL_RUN(store, "INSERT OR IGNORE INTO run_launch SELECT ?, id FROM launch WHERE uid = ?",
            sql_integer(run->id), sql_text(process->uid));
}

void store_add_process(Store *store, const Run *run, uint32_t process)
{
    Arena *scratch = arena_new();
    const Process *it = &run->processes.items[process];
    Value environment = properties_json(scratch, &it->environment, "{}");
    join_process(store, run, it, environment);
    if (sqlite3_changes(store->database)) /* it is new to the run */
        consistency_check_device(store, run->id);
    SQL_RUN(store, "UPDATE launch SET environment = ?1 WHERE uid = ?2 AND environment != ?1",
            environment, sql_text(it->uid));
    arena_free(scratch);
}

static bool has_values_from(const Case *c, uint32_t process)
{
    LIST_EACH (series, &c->series) {
        LIST_EACH (sample, &(*series)->samples)
            if (sample->process == process)
                return true;
        LIST_EACH (summary, &(*series)->summaries)
            if (summary->process == process)
                return true;
    }
    return false;
}

void store_add_run(Store *store, Run *run)
{
    if (!run->uid)
        run->uid = random_uid(run->arena);
    if (!run->created)
        run->created = arena_text(run->arena, format_now().text);
    SQL_RUN(store,
            "INSERT INTO run (uid, job, label, source, created, git_commit, dirty, command, paired,"
            " control, complete, warnings) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            sql_text(run->uid), sql_text(run->job), sql_text(run->label), sql_text(run->source),
            sql_text(run->created), sql_text(run->commit), sql_integer(run->dirty),
            sql_text(run->command), sql_integer(run->paired), sql_integer(run->control),
            sql_integer(!run->incomplete), words_json(run->arena, &run->warnings));
    run->id = sqlite3_last_insert_rowid(store->database);
    LIST_EACH (process, &run->processes)
        join_process(store, run, process, properties_json(run->arena, &process->environment, "{}"));
    LIST_EACH (c, &run->cases) {
        bool stored = false;
        for (uint32_t process = 0; process < run->processes.count; process++) {
            if (has_values_from(*c, process) || (!stored && process + 1 == run->processes.count)) {
                store_add_case(store, run, *c, process);
                stored = true;
            }
        }
    }
}
