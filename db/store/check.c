/* Whether a database is sound: SQLite's own checks, and then what only we know of it. */
#include "db/store/upkeep.h"

#include "db/store/jobs.h"
#include "db/store/sql.h"

enum { MOST_FAULTS_OF_A_KIND = 10 };

/* Each gives a sentence for every fault that it finds, and relies on those above it. */
static const char *const checks[] = {
    "SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check != 'ok'",

    "SELECT printf('a row of %s belongs to a %s that is gone', \"table\", parent)"
    " FROM pragma_foreign_key_check GROUP BY \"table\", parent",

    "SELECT printf('run @%d: its warnings are not JSON', id) FROM run"
    " WHERE NOT json_valid(coalesce(warnings, '[]'))"
    " UNION ALL SELECT printf('launch %d: its environment is not JSON', id) FROM launch"
    " WHERE NOT json_valid(environment)"
    " UNION ALL SELECT printf('%s: its axes are not JSON', name) FROM bench_case"
    " WHERE NOT json_valid(axes)",

    "SELECT printf('run @%d, %s: %s', run, name, fault) FROM (SELECT run, bench_case, CASE"
    "  WHEN NOT json_valid(coalesce(attributes, '{}')) THEN 'its attributes are not JSON'"
    "  WHEN NOT json_valid(coalesce(notes, '[]')) THEN 'its notes are not JSON'"
    "  WHEN NOT json_valid(coalesce(note_kinds, '[]')) THEN 'its notes'' kinds are not JSON'"
    "  WHEN (run, launch) NOT IN run_launch THEN 'its launch is not one of the run''s'"
    " END AS fault FROM result) JOIN bench_case ON id = bench_case WHERE fault NOT NULL",

    "SELECT printf('run @%d, %s, %s: %s', run, name, metric, fault) FROM (SELECT result, metric,"
    " CASE WHEN NOT json_valid(samples) THEN 'its samples are not JSON'"
    "  WHEN NOT json_valid(coalesce(rounds, '[]')) THEN 'its rounds are not JSON'"
    "  WHEN json_array_length(samples) != count THEN 'it has lost or gained samples'"
    "  WHEN json_array_length(rounds) != count THEN 'its rounds do not match its samples'"
    " END AS fault FROM series WHERE samples NOT NULL)"
    " JOIN result ON result.id = result JOIN bench_case ON bench_case.id = bench_case"
    " WHERE fault NOT NULL",

    "SELECT printf('run @%d is marked complete, but its shards are not', id) FROM run"
    " WHERE complete AND shards != (SELECT total(complete) FROM shard WHERE run = id)",
};

static void find_faults(Store *store, Arena *arena, const char *check, Words *faults)
{
    Query *row = sql_query(store, check, NULL);
    size_t count = 0;
    while (sql_next(store, row))
        if (++count <= MOST_FAULTS_OF_A_KIND)
            LIST_PUSH(arena, faults, sql_column_copy(arena, row, 0));
    if (count > MOST_FAULTS_OF_A_KIND)
        LIST_PUSH(arena, faults,
                  arena_format(arena, "and %zu more", count - MOST_FAULTS_OF_A_KIND));
}

static void remark_on_incomplete_runs(Store *store, Arena *arena, Words *remarks)
{
    Query *row = sql_query(store, "SELECT id, label FROM run WHERE NOT complete ORDER BY id", NULL);
    while (sql_next(store, row)) {
        int64_t id = sqlite3_column_int64(row, 0);
        const char *lack = store_describe_lack(store, arena, id);
        LIST_PUSH(arena, remarks,
                  arena_format(arena, "@%lld (%s) is incomplete: %s", (long long)id,
                               sql_column_text(row, 1),
                               lack ? lack : "it was cut short, or is still going"));
    }
}

static size_t count(Store *store, const char *query)
{
    return (size_t)sql_finish(store, sql_query(store, query, NULL));
}

bool store_check(Store *store, Arena *arena, Inspection *inspection, Error *error)
{
    sql_script(store, "BEGIN");
    for (size_t i = 0; i < COUNT_OF(checks) && !inspection->faults.count; i++)
        find_faults(store, arena, checks[i], &inspection->faults);
    if (!inspection->faults.count) {
        remark_on_incomplete_runs(store, arena, &inspection->remarks);
        inspection->runs = count(store, "SELECT count(*) FROM run");
        inspection->results = count(store, "SELECT count(*) FROM result");
    }
    return sql_check(store, error);
}
