#include "db/store/history.h"

#include "common/base/text.h"
#include "db/store/sql.h"

#include <stdlib.h>

bool store_list_points(Store *store, Arena *arena, int64_t last, Points *points, Error *error)
{
    Query *row =
        SQL_QUERY(store,
                  "SELECT run, git_commit, created, dirty, control, complete FROM runs"
                  " JOIN (SELECT label, age AS least FROM runs WHERE run = ?) USING (label)"
                  " WHERE age >= least ORDER BY age DESC",
                  sql_integer(last));
    while (sql_next(store, row))
        LIST_PUSH(arena, points,
                  (Point){sqlite3_column_int64(row, 0), sql_column_copy(arena, row, 1),
                          sql_column_copy(arena, row, 2), sqlite3_column_int(row, 3),
                          sqlite3_column_int(row, 4), !sqlite3_column_int(row, 5)});
    return sql_check(store, error);
}

/* The selection is a JSON array of ids. */
const char *store_select_cases(Store *store, Arena *arena, Pattern *filter, Error *error)
{
    Text ids = text_new(arena);
    Query *row = sql_query(store, "SELECT id, name FROM bench_case", NULL);
    while (sql_next(store, row)) {
        if (pattern_matches(filter, sql_column_text(row, 1))) {
            text_separate(&ids, ",");
            text_add(&ids, sql_column_text(row, 0));
        }
    }
    return sql_check(store, error) ? arena_format(arena, "[%s]", ids.bytes) : NULL;
}

typedef LIST(int64_t) Ids;

static int by_id(const void *a, const void *b)
{
    int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

/* Gives the processes' ids, which rise. */
static Ids read_processes(Store *store, Arena *arena, int64_t run, Snapshot *snapshot)
{
    Ids ids = {0};
    Query *row = SQL_QUERY(store,
                           "SELECT launch.id, key, value FROM run_launch"
                           " JOIN launch ON launch.id = run_launch.launch"
                           " LEFT JOIN json_each(environment) WHERE run = ? ORDER BY launch.id",
                           sql_integer(run));
    while (sql_next(store, row)) {
        if (!ids.count || ids.items[ids.count - 1] != sqlite3_column_int64(row, 0)) {
            LIST_PUSH(arena, &ids, sqlite3_column_int64(row, 0));
            LIST_PUSH(arena, &snapshot->processes, (Process){0});
        }
        const char *key = sql_column_text(row, 1), *value = sql_column_text(row, 2);
        if (key && value)
            properties_set(arena, &snapshot->processes.items[ids.count - 1].environment, key,
                           value);
    }
    return ids;
}

enum { PROCESS, NAME, TIMER, METRIC, UNIT, BETTER, STATUS, REASON, VALUE };

/* CROSS JOIN keeps the tables in this order, so that only this run's results are visited. */
#define OBSERVATIONS_OF_RUN                                                                    \
    "SELECT launch, name, timer, metric, unit, better, status, reason, coalesce(median, mean)" \
    " FROM result CROSS JOIN bench_case ON bench_case.id = result.bench_case"                  \
    " LEFT JOIN series ON series.result = result.id WHERE run = ?"
#define IN_SWEEP_ORDER " ORDER BY position, result.id, series.id"

static Observation read_observation(Arena *arena, Query *row, uint32_t process)
{
    return (Observation){
        .name = sql_column_copy(arena, row, NAME),
        .timer = sql_column_copy(arena, row, TIMER),
        .metric = sql_column_copy(arena, row, METRIC),
        .unit = sql_column_copy(arena, row, UNIT),
        .better = better_from_name(sql_column_text(row, BETTER)),
        .status = status_from_name(sql_column_text(row, STATUS)),
        .reason = sql_column_copy(arena, row, REASON),
        .value = sql_column_real(row, VALUE),
        .process = process,
    };
}

bool store_load_snapshot(Store *store, Arena *arena, int64_t run, const char *selection,
                         Snapshot *snapshot, Error *error)
{
    sql_script(store, "BEGIN");
    Ids processes = read_processes(store, arena, run, snapshot);
    Query *row = selection ? SQL_QUERY(store,
                                       OBSERVATIONS_OF_RUN
                                       " AND result.bench_case IN"
                                       " (SELECT value FROM json_each(?))" IN_SWEEP_ORDER,
                                       sql_integer(run), sql_text(selection))
                           : SQL_QUERY(store, OBSERVATIONS_OF_RUN IN_SWEEP_ORDER, sql_integer(run));
    while (processes.count && sql_next(store, row)) {
        int64_t id = sqlite3_column_int64(row, PROCESS);
        const int64_t *process = bsearch(&id, processes.items, processes.count, sizeof id, by_id);
        if (process)
            LIST_PUSH(arena, &snapshot->observations,
                      read_observation(arena, row, (uint32_t)(process - processes.items)));
    }
    return sql_check(store, error);
}
