/* What the unit tests share: cmocka, assertions that it lacks, and runs made from numbers. */
#ifndef TESTS_UNIT_SUPPORT_H
#define TESTS_UNIT_SUPPORT_H

#include "common/base/random.h"
#include "common/model/results.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

/* A test, with an arena that lasts as long as it does. List it with CASE(name). */
#define TEST(name)                       \
    static void name(Arena *arena);      \
    static void run_##name(void **state) \
    {                                    \
        name(*state);                    \
    }                                    \
    static void name(UNUSED Arena *arena)
#define CASE(name) ((struct CMUnitTest){#name, run_##name, test_set_up, test_tear_down, NULL})

int test_set_up(void **state);
int test_tear_down(void **state);

/* cmocka's own assertion works in single precision, and passes NaN. The tolerance is relative. */
#define assert_near(actual, wanted, tolerance) \
    check_near(actual, wanted, tolerance, #actual, __FILE__, __LINE__)
void check_near(double actual, double wanted, double tolerance, const char *what, const char *file,
                int line);

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);

/* A run that is freed when the test ends. */
Run *test_run(const char *label);
Run *test_keep(Run *run);

/* Adds times to the case of this name. Runs that use one `process` uid share that process, and with
 * `paired` the values are its rounds. */
Case *test_add_times(Run *run, const char *name, const char *process, bool paired,
                     const double *values, size_t count);
#define VALUES(...) (const double[]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__}))

#endif
