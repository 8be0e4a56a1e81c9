#include "tests/unit/support.h"

#include "common/names.h"
#include "common/units.h"
#include "db/store.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static Run *stored_and_loaded(Arena *arena, Run *run)
{
    char *path = arena_text(arena, P_tmpdir "/store_test.XXXXXX");
    close(mkstemp(path));
    Error error = {0};
    Store *store = store_open(path, STORE_CREATE, &error);
    assert_non_null(store);
    store_begin(store);
    store_add_run(store, run);
    assert_true(store_commit(store, &error));
    Run *loaded = test_keep(store_load_run(store, run->id, &error));
    store_close(store);
    unlink(path);
    return loaded;
}

TEST(samples_come_back_exactly_with_their_launch_and_round)
{
    Run *run = test_run("a");
    test_add_times(run, "k", "first", true, VALUES(0.1 + 0.2, 5e-324));
    test_add_times(run, "k", "second", false, VALUES(INFINITY));
    const Run *loaded = stored_and_loaded(arena, run);
    const Series *series = case_find_series(run_find_case(loaded, "k"), METRIC_TIME);
    assert_int_equal(series->samples.count, 3);
    const Sample *samples = series->samples.items;
    assert_true(samples[0].value == 0.1 + 0.2 && samples[1].value == 5e-324);
    assert_true(isnan(samples[2].value));
    assert_true(samples[1].round == 1 && samples[2].round == NO_ROUND);
    assert_string_equal(loaded->launches.items[samples[2].launch].uid, "second");
    assert_true(series->better == BETTER_LOWER);
}

TEST(a_summary_stays_a_summary)
{
    Run *run = test_run("a");
    Series *series = case_series(run, run_case_by_name(run, "k"), "rate", UNIT_PER_SECOND);
    LIST_PUSH(run->arena, &series->summaries, (Summary){NAN, 7, 0.5, run_launch(run, NULL), 12});
    series = case_find_series(run_find_case(stored_and_loaded(arena, run), "k"), "rate");
    assert_true(series->samples.count == 0 && series->summaries.count == 1);
    Summary summary = series->summaries.items[0];
    assert_true(isnan(summary.median) && summary.mean == 7 && summary.deviation == 0.5);
    assert_int_equal(summary.count, 12);
}

TEST(text_stays_text)
{
    const char *awkward = "'); DROP TABLE run; -- \"\\\n矩";
    Run *run = test_run(awkward);
    Case *c = test_add_times(run, "k/a=007/b=-0/c=0.1/d=4kB/e=1e+20", "x", false, VALUES(1));
    case_set_status(run, c, STATUS_WRONG_OUTPUT, awkward);
    properties_set(run->arena, &c->attributes, awkward, awkward);
    words_add_once(run->arena, &c->notes, awkward);
    words_add_once(run->arena, &run->warnings, awkward);

    const Run *loaded = stored_and_loaded(arena, run);
    const Case *back = loaded->cases.items[0];
    assert_string_equal(loaded->label, awkward);
    assert_string_equal(name_from_axes(arena, back->benchmark, &back->axes), c->name);
    assert_true(back->status == STATUS_WRONG_OUTPUT);
    assert_string_equal(back->reason, awkward);
    assert_string_equal(properties_get(&back->attributes, awkward), awkward);
    assert_true(words_contain(&back->notes, awkward) && words_contain(&loaded->warnings, awkward));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(samples_come_back_exactly_with_their_launch_and_round),
        CASE(a_summary_stays_a_summary),
        CASE(text_stays_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
