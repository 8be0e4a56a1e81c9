#include "tests/unit/support.h"

#include "common/base/units.h"
#include "common/model/names.h"

/* cmocka's callbacks carry one pointer, and that is the arena. */
static Arena *current_arena;
static Runs kept_runs;

int test_set_up(void **state)
{
    *state = current_arena = arena_new();
    kept_runs = (Runs){0};
    return 0;
}

int test_tear_down(void **state)
{
    runs_free(&kept_runs);
    arena_free(*state);
    return 0;
}

void check_near(double actual, double wanted, double tolerance, const char *what, const char *file,
                int line)
{
    if (fabs(actual - wanted) <= tolerance * fabs(wanted))
        return;
    print_error("%s is %.17g, not %.17g\n", what, actual, wanted);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" is not in \"%s\"\n", part, text ? text : "(null)");
    _fail(file, line);
}

Run *test_keep(Run *run)
{
    assert_non_null(run);
    LIST_PUSH(current_arena, &kept_runs, run);
    return run;
}

Run *test_run(const char *label)
{
    Run *run = test_keep(run_new());
    run->label = label;
    return run;
}

Case *test_add_times(Run *run, const char *name, const char *process, bool paired,
                     const double *values, size_t count)
{
    Case *c = run_case_by_name(run, name);
    Series *series = case_series(run, c, METRIC_TIME, UNIT_SECONDS);
    uint32_t index = run_process_index(run, process);
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(run->arena, &series->samples,
                  (Sample){values[i], index, paired ? (int32_t)i : NO_ROUND});
    return c;
}
