/* Rows into results. */
#include "db/store/store.h"

#include "common/base/text.h"
#include "common/base/units.h"
#include "common/model/kernel_attributes.h"
#include "db/store/jobs.h"
#include "db/store/sql.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The members of a JSON object, or the elements of an array, as text. */
static Properties read_json(Store *store, Arena *arena, const char *json)
{
    Properties members = {0};
    if (!json)
        return members;
    Query *query = SQL_QUERY(store, "SELECT key, value FROM json_each(?)", sql_text(json));
    while (sql_next(store, query)) {
        const char *value = sqlite3_column_type(query, 1) == SQLITE_FLOAT
                                ? arena_text(arena, format_exact(sql_column_real(query, 1)).text)
                                : sql_column_copy(arena, query, 1);
        LIST_PUSH(arena, &members,
                  (Property){sql_column_copy(arena, query, 0), value ? value : ""});
    }
    return members;
}

static Words read_words(Store *store, Arena *arena, const char *json)
{
    Properties elements = read_json(store, arena, json);
    Words words = {0};
    LIST_EACH (element, &elements)
        LIST_PUSH(arena, &words, element->value);
    return words;
}

/* Reads the next element of a JSON array of numbers, and moves past it. Anything else is NAN. */
static bool next_number(const char **json, double *number)
{
    while (**json == ',' || **json == '[' || isspace((unsigned char)**json))
        ++*json;
    if (!**json || **json == ']')
        return false;
    const char *end = read_number(*json, number);
    if (!end)
        *number = NAN;
    *json = end ? end : *json + strcspn(*json, ",]");
    return true;
}

/* Growing by doubling would touch three times the memory. */
static void reserve_samples(Arena *arena, Series *series, const char *json)
{
    size_t count = 1;
    while ((json = strchr(json + (*json != '\0'), ',')))
        count++;
    series->samples.items = arena_array(arena, count, sizeof(Sample));
    series->samples.capacity = count;
}

/* Where a result's series belong. */
typedef struct {
    int64_t result;
    Case *c;
    uint32_t process;
} Place;
typedef LIST(Place) Places;

static int by_result(const void *a, const void *b)
{
    int64_t x = ((const Place *)a)->result, y = ((const Place *)b)->result;
    return (x > y) - (x < y);
}

/* One query for the whole run. Asking for a set of ids gives their order without a sort. */
static void read_series(Store *store, Run *run, const Places *places)
{
    Query *query = SQL_QUERY(store,
                             "SELECT metric, unit, better, samples, rounds, median, mean,"
                             " deviation, count, result FROM series WHERE id IN (SELECT series.id"
                             " FROM result JOIN series ON series.result = result.id WHERE run = ?)"
                             " ORDER BY id",
                             sql_integer(run->id));
    while (places->count && sql_next(store, query)) {
        const Place *place = bsearch(&(Place){.result = sqlite3_column_int64(query, 9)},
                                     places->items, places->count, sizeof *place, by_result);
        if (!place)
            continue;
        Series *series =
            case_series(run, place->c, sql_column_text(query, 0), sql_column_text(query, 1));
        series->better = better_from_name(sql_column_text(query, 2));
        const char *samples = sql_column_text(query, 3), *rounds = sql_column_text(query, 4);
        if (!samples)
            LIST_PUSH(run->arena, &series->summaries,
                      (Summary){sql_column_real(query, 5), sql_column_real(query, 6),
                                sql_column_real(query, 7), place->process,
                                (uint32_t)sqlite3_column_int64(query, 8)});
        if (samples && !series->samples.capacity)
            reserve_samples(run->arena, series, samples);
        for (double value, round; samples && next_number(&samples, &value);) {
            bool has_round = rounds && next_number(&rounds, &round) && fabs(round) <= INT32_MAX;
            LIST_PUSH(run->arena, &series->samples,
                      (Sample){value, place->process, has_round ? (int32_t)round : NO_ROUND});
        }
    }
}

enum {
    RESULT_ID,
    RESULT_PROCESS,
    RESULT_NAME,
    RESULT_BENCHMARK,
    RESULT_AXES,
    RESULT_ALIAS,
    RESULT_VARIANT,
    RESULT_TIMER,
    RESULT_ON_GPU,
    RESULT_BYTES,
    RESULT_FLOPS,
    RESULT_ITEMS,
    RESULT_ITEM_NAME,
    RESULT_STATUS,
    RESULT_REASON,
    RESULT_ATTRIBUTES,
    RESULT_NOTES,
    RESULT_NOTE_KINDS,
    RESULT_POSITION,
    RESULT_MAX_ABS_ERROR,
    RESULT_MAX_REL_ERROR,
};

/* Many cases have the same axes or attributes, and SQLite is slow to open each small object. */
static const Properties *recall_json(Store *store, Arena *arena, Map *seen, const char *json)
{
    Properties *members = map_get(seen, json ? json : "");
    if (!members) {
        members = ARENA_NEW(arena, Properties);
        *members = read_json(store, arena, json);
        map_put(arena, seen, json ? arena_text(arena, json) : "", members);
    }
    return members;
}

static Case *add_case(Store *store, Run *run, Query *row, Map *seen)
{
    Arena *arena = run->arena;
    Case *c = run_add_case(run, sql_column_text(row, RESULT_NAME),
                           sql_column_text(row, RESULT_BENCHMARK));
    const Properties *axes = recall_json(store, arena, seen, sql_column_text(row, RESULT_AXES));
    LIST_EACH (axis, axes)
        axes_add(arena, &c->axes, axis->key, axis->value);
    c->alias = sql_column_copy(arena, row, RESULT_ALIAS);
    c->variant = sql_column_copy(arena, row, RESULT_VARIANT);
    c->timer = sql_column_copy(arena, row, RESULT_TIMER);
    c->position = sql_column_size(row, RESULT_POSITION);
    c->on_gpu = sqlite3_column_int(row, RESULT_ON_GPU);
    c->work = (Work){
        sqlite3_column_double(row, RESULT_BYTES), sqlite3_column_double(row, RESULT_FLOPS),
        sqlite3_column_double(row, RESULT_ITEMS), sql_column_copy(arena, row, RESULT_ITEM_NAME)};
    const Properties *attributes =
        recall_json(store, arena, seen, sql_column_text(row, RESULT_ATTRIBUTES));
    LIST_APPEND(arena, &c->attributes, attributes);
    kernel_attributes_take(arena, c);
    return c;
}

static void read_error(Query *row, OutputError *error)
{
    if (sqlite3_column_type(row, RESULT_MAX_ABS_ERROR) != SQLITE_NULL)
        *error =
            (OutputError){true, fmax(error->max_abs, sql_column_real(row, RESULT_MAX_ABS_ERROR)),
                          fmax(error->max_rel, sql_column_real(row, RESULT_MAX_REL_ERROR))};
}

/* Each process has its own result for a case. In the run they become one. */
static void read_results(Store *store, Run *run)
{
    Query *row = SQL_QUERY(store,
                           "SELECT result.id, launch.uid, name, benchmark, axes, nullif(alias, ''),"
                           " variant, timer, on_gpu, bytes, flops, items, item_name, status,"
                           " reason, attributes, notes, note_kinds, position, max_abs_error,"
                           " max_rel_error FROM result"
                           " JOIN bench_case ON bench_case.id = result.bench_case"
                           " JOIN launch ON launch.id = result.launch"
                           " WHERE result.id IN (SELECT id FROM result WHERE run = ?)"
                           " ORDER BY result.id",
                           sql_integer(run->id));
    Places places = {0};
    Map seen = {0};
    while (sql_next(store, row)) {
        Case *c = run_find_case(run, sql_column_text(row, RESULT_NAME));
        if (!c)
            c = add_case(store, run, row, &seen);
        const char *timer = sql_column_text(row, RESULT_TIMER);
        if (timer && c->timer && !text_equal(timer, c->timer))
            notes_add_once(
                run->arena, &c->notes,
                (Note){NOTE_MIXED_TIMERS, .text = "its processes were not all timed in one way"});
        case_set_status(run, c, status_from_name(sql_column_text(row, RESULT_STATUS)),
                        sql_column_text(row, RESULT_REASON));
        read_error(row, &c->error);
        Words notes = read_words(store, run->arena, sql_column_text(row, RESULT_NOTES));
        Words kinds = read_words(store, run->arena, sql_column_text(row, RESULT_NOTE_KINDS));
        notes_add_stored(run->arena, &c->notes, &notes, &kinds);
        LIST_PUSH(run->arena, &places,
                  (Place){sqlite3_column_int64(row, RESULT_ID), c,
                          run_process_index(run, sql_column_text(row, RESULT_PROCESS))});
    }
    read_series(store, run, &places);
}

static int by_position(const void *a, const void *b)
{
    size_t x = (*(Case *const *)a)->position, y = (*(Case *const *)b)->position;
    return (x > y) - (x < y);
}

/* Shards arrive in any order, and each holds cases from all over the sweep. */
static void restore_order(Run *run)
{
    if (run->cases.count && run->cases.items[0]->position)
        qsort(run->cases.items, run->cases.count, sizeof(Case *), by_position);
}

static void read_processes(Store *store, Run *run)
{
    Query *row =
        SQL_QUERY(store,
                  "SELECT uid, started, environment FROM run_launch"
                  " JOIN launch ON launch.id = run_launch.launch WHERE run = ? ORDER BY id",
                  sql_integer(run->id));
    while (sql_next(store, row))
        LIST_PUSH(run->arena, &run->processes,
                  (Process){sql_column_copy(run->arena, row, 0),
                            sql_column_copy(run->arena, row, 1),
                            read_json(store, run->arena, sql_column_text(row, 2))});
}

static void read_heading(Store *store, Run *run)
{
    Query *row = SQL_QUERY(store,
                           "SELECT uid, job, label, source, created, git_commit, command, dirty,"
                           " paired, control, NOT complete, warnings, thresholds FROM run"
                           " WHERE id = ?",
                           sql_integer(run->id));
    const char **texts[] = {&run->uid,     &run->job,    &run->label,  &run->source,
                            &run->created, &run->commit, &run->command};
    bool *flags[] = {&run->dirty, &run->paired, &run->control, &run->incomplete};
    while (sql_next(store, row)) {
        int column = 0;
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            *texts[i] = sql_column_copy(run->arena, row, column++);
        for (size_t i = 0; i < COUNT_OF(flags); i++)
            *flags[i] = sqlite3_column_int(row, column++);
        run->warnings = read_words(store, run->arena, sql_column_text(row, column++));
        run->thresholds = read_words(store, run->arena, sql_column_text(row, column));
    }
    if (!run->uid)
        error_input(&store->error, "%s has no run @%lld", store->path, (long long)run->id);
}

/* A wrong clock, or a slip in --date, would keep a label from its new runs for years. */
static void warn_of_future_date(Store *store, Run *run)
{
    Figure now = format_now();
    int64_t hidden = SQL_RUN(
        store,
        "SELECT max(id) FROM run WHERE label = ?1 AND id > ?2 AND created <= ?3"
        " AND ?4 > ?3",
        sql_text(run->label), sql_integer(run->id), sql_text(now.text), sql_text(run->created));
    if (hidden)
        words_add_once(run->arena, &run->warnings,
                       arena_format(run->arena,
                                    "@%lld is dated in the future, so it counts as newer than "
                                    "@%lld: delete it, or import it again with --date",
                                    (long long)run->id, (long long)hidden));
}

Run *store_load_run(Store *store, int64_t id, Error *error)
{
    Run *run = run_new();
    run->id = id;
    sql_script(store, "BEGIN"); /* one view of a run that is still being written */
    read_heading(store, run);
    read_processes(store, run);
    read_results(store, run);
    restore_order(run);
    warn_of_future_date(store, run);
    const char *lack = run->incomplete ? store_describe_lack(store, run->arena, id) : NULL;
    if (lack)
        words_add_once(run->arena, &run->warnings, lack);
    if (sql_check(store, error))
        return run;
    run_free(run);
    return NULL;
}

static bool read_digits(const char *text, int64_t *number)
{
    size_t length = strspn(text, "0123456789");
    *number = strtoll(text, NULL, 10);
    return length > 0 && length < 19 && !text[length];
}

static void explain_missing(Store *store, Arena *scratch, const char *label, int64_t age)
{
    int64_t runs = SQL_RUN(store, "SELECT count(*) FROM run WHERE label = ?", sql_text(label));
    if (runs) {
        error_input(&store->error, "there is no %s~%lld: %s has %lld run%s with that label", label,
                    (long long)age, store->path, (long long)runs, plural((size_t)runs));
        return;
    }
    Words labels = {0};
    Query *row =
        sql_query(store, "SELECT label FROM run GROUP BY label ORDER BY max(id) DESC", NULL);
    while (sql_next(store, row))
        LIST_PUSH(scratch, &labels, sql_column_copy(scratch, row, 0));
    error_choice(&store->error, "label", label, &labels);
}

bool store_find_run(Store *store, const char *reference, int64_t *id, Error *error)
{
    if (*reference == '@' && read_digits(reference + 1, id))
        return true;
    Arena *scratch = arena_new();
    const char *label = reference, *tilde = strrchr(reference, '~');
    int64_t age = 0;
    if (tilde && read_digits(tilde + 1, &age))
        label = arena_slice(scratch, reference, (size_t)(tilde - reference));
    else
        age = 0;
    *id = SQL_RUN(store, "SELECT run FROM runs WHERE label = ? AND age = ?", sql_text(label),
                  sql_integer(age));
    if (!*id)
        explain_missing(store, scratch, label, age);
    arena_free(scratch);
    return sql_check(store, error);
}

bool store_check_label(const char *label, Error *error)
{
    return (*label && !strchr("@-", *label) && !strpbrk(label, "~:=")) ||
           error_input(error,
                       "'%s' cannot be a label, since it could not be named later: a label is not "
                       "empty, does not start with @ or -, and holds no ~, : or =",
                       label);
}
