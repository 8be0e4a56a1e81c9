#include "db/store_upkeep.h"

#include "common/text.h"
#include "db/sql.h"
#include "db/store_jobs.h"

void run_ids_add_once(Arena *arena, RunIds *ids, int64_t id)
{
    LIST_EACH (known, ids)
        if (*known == id)
            return;
    LIST_PUSH(arena, ids, id);
}

static size_t column_size(Query *row, int column)
{
    return (size_t)sqlite3_column_int64(row, column);
}

bool store_list_runs(Store *store, Arena *arena, const char *label, RunEntries *entries,
                     Error *error)
{
    Query *row =
        SQL_QUERY(store,
                  "SELECT id, label, row_number() OVER (PARTITION BY label ORDER BY id DESC) - 1,"
                  " created, git_commit, source,"
                  " (SELECT coalesce(json_extract(environment, '$." ENV_GPU "'),"
                  "                  json_extract(environment, '$." ENV_CPU "'))"
                  "  FROM run_launch JOIN launch ON launch.id = launch WHERE run = run.id LIMIT 1),"
                  " dirty, NOT complete,"
                  " (SELECT count(DISTINCT bench_case) FROM result WHERE run = run.id),"
                  " (SELECT count(DISTINCT bench_case) FROM result WHERE run = run.id"
                  "  AND status IN ('failed', 'wrong output'))"
                  " FROM run WHERE ?1 IS NULL OR label = ?1 ORDER BY id",
                  sql_text(label));
    while (sql_next(store, row))
        LIST_PUSH(arena, entries,
                  (RunEntry){.id = sqlite3_column_int64(row, 0),
                             .label = sql_column_copy(arena, row, 1),
                             .age = column_size(row, 2),
                             .created = sql_column_copy(arena, row, 3),
                             .commit = sql_column_copy(arena, row, 4),
                             .source = sql_column_copy(arena, row, 5),
                             .machine = sql_column_copy(arena, row, 6),
                             .dirty = sqlite3_column_int(row, 7),
                             .incomplete = sqlite3_column_int(row, 8),
                             .cases = column_size(row, 9),
                             .failed_cases = column_size(row, 10)});
    return sql_check(store, error);
}

void store_delete_runs(Store *store, const RunIds *runs)
{
    LIST_EACH (id, runs) {
        SQL_RUN(store, "DELETE FROM run WHERE id = ?", sql_integer(*id));
        if (!sqlite3_changes(store->database))
            error_input(&store->error, "%s has no run @%lld", store->path, (long long)*id);
    }
    sql_script(store, "DELETE FROM launch WHERE NOT EXISTS"
                      " (SELECT * FROM run_launch WHERE launch = launch.id);"
                      "DELETE FROM bench_case WHERE NOT EXISTS"
                      " (SELECT * FROM result WHERE bench_case = bench_case.id)");
}

/* A label means the run that was stored last, which is a surprise where that is an old one. */
static const char *describe_backdating(Store *store, Arena *arena, int64_t run)
{
    return sql_finish_text(
        store, arena,
        SQL_QUERY(store,
                  "SELECT printf('%s now means @%d, the run stored last, though @%d was measured"
                  " later', own.label, own.id, other.id) FROM run AS own JOIN run AS other"
                  " ON other.label = own.label AND other.created > own.created WHERE own.id = ?"
                  " AND own.id = (SELECT max(id) FROM run WHERE label = own.label)"
                  " ORDER BY other.created DESC LIMIT 1",
                  sql_integer(run)));
}

void store_review_runs(Store *store, Arena *arena, const RunIds *runs, Words *warnings)
{
    LIST_EACH (run, runs) {
        const char *found[] = {store_describe_lack(store, arena, *run),
                               describe_backdating(store, arena, *run)};
        for (size_t i = 0; i < COUNT_OF(found); i++)
            if (found[i])
                words_add_once(arena, warnings, found[i]);
    }
}
