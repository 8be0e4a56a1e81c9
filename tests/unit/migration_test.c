/* The way from one format to the next, tried with formats that only this test has. */
#include "tests/unit/support.h"

#include "common/base/digest.h"
#include "db/store/schema.h"
#include "db/store/store.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define ADD_A_COLUMN "ALTER TABLE run ADD COLUMN owner TEXT DEFAULT 'nobody'"
#define REBUILD_A_TABLE                                                          \
    "PRAGMA legacy_alter_table = ON; CREATE TABLE new_run AS SELECT * FROM run;" \
    "DROP TABLE run; ALTER TABLE new_run RENAME TO run"

/* Today's formats, and two more. */
static const Schema *later_schema(Arena *arena, const char *next, const char *last)
{
    size_t count = (size_t)store_schema.newest;
    const unsigned char **migrations = arena_array(arena, count + 2, sizeof *migrations);
    memcpy(migrations, store_schema.migrations, count * sizeof *migrations);
    migrations[count] = (const unsigned char *)next;
    migrations[count + 1] = (const unsigned char *)last;
    Schema *schema = ARENA_NEW(arena, Schema);
    *schema = (Schema){migrations, store_schema.newest + 2};
    return schema;
}

/* A file in today's format, whose run @1 has one case. */
static const char *make_database(Arena *arena)
{
    char *path = arena_text(arena, P_tmpdir "/migration_test.XXXXXX");
    close(mkstemp(path));
    Run *run = test_run("a");
    test_add_times(run, "k", "launch", false, VALUES(1, 2, 3));
    Error error = {0};
    Store *store = store_open(path, STORE_CREATE, &error);
    store_begin(store);
    store_add_run(store, run);
    assert_true(store_commit(store, &error));
    store_close(store);
    return path;
}

static Digest digest_of(const char *path)
{
    Digest digest = {0};
    assert_true(digest_add_file(&digest, path));
    return digest;
}

static void assert_opens_migrated(Arena *arena, const char *path, StoreMode mode)
{
    Error error = {0};
    Store *store =
        store_open_as(path, mode, later_schema(arena, ADD_A_COLUMN, REBUILD_A_TABLE), &error);
    assert_string_equal(error.message, "");
    assert_string_equal(
        sql_finish_text(store, arena, sql_query(store, "SELECT owner FROM run", NULL)), "nobody");
    const Run *run = test_keep(store_load_run(store, 1, &error));
    assert_int_equal(run->cases.count, 1);
    assert_int_equal(run->cases.items[0]->series.items[0]->samples.count, 3);
    store_close(store);
}

TEST(a_writer_takes_every_step_once_and_keeps_the_results)
{
    const char *path = make_database(arena);
    assert_opens_migrated(arena, path, STORE_CREATE);
    assert_opens_migrated(arena, path, STORE_CHANGE);
    Error error = {0};
    assert_null(store_open(path, STORE_EXISTING, &error));
    assert_contains(error.message,
                    arena_format(arena, "is in format %d", (int)store_schema.newest + 2));
    unlink(path);
}

TEST(a_reader_leaves_the_file_in_its_format)
{
    const char *path = make_database(arena);
    Digest before = digest_of(path);
    assert_opens_migrated(arena, path, STORE_EXISTING);
    assert_true(digest_equal(digest_of(path), before));
    unlink(path);
}

TEST(a_step_that_fails_undoes_those_before_it)
{
    const char *path = make_database(arena);
    Digest before = digest_of(path);
    Error error = {0};
    const Schema *schema =
        later_schema(arena, ADD_A_COLUMN, "DELETE FROM series; DROP TABLE absent");
    assert_null(store_open_as(path, STORE_CREATE, schema, &error));
    assert_contains(error.message, "absent");
    assert_true(digest_equal(digest_of(path), before));
    unlink(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_writer_takes_every_step_once_and_keeps_the_results),
        CASE(a_reader_leaves_the_file_in_its_format),
        CASE(a_step_that_fails_undoes_those_before_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
