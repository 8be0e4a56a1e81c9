#include "tests/unit/support.h"

#include "runner/trace/device_clock.h"

static const uint64_t HOST = 1800000000000000000, SECOND = 1000000000;

/* Of a call that takes 1 µs, some seconds after HOST. */
static uint64_t place(DeviceClock *clock, uint64_t seconds, uint64_t queued, uint64_t start)
{
    uint64_t before = HOST + seconds * SECOND;
    return device_clock_place(clock, (CallTimes){before, before + 1000},
                              (CommandTimes){queued, start}, before + SECOND) -
           HOST;
}

TEST(a_command_starts_as_long_after_its_call_as_after_it_was_queued)
{
    DeviceClock clock = {0};
    assert_int_equal(place(&clock, 0, 500, 800), 300);
    assert_int_equal(place(&clock, 1, SECOND + 900, SECOND + 1000), SECOND + 500);
}

TEST(times_on_two_clocks_put_a_command_at_its_call_and_disturb_no_other)
{
    DeviceClock clock = {0};
    assert_int_equal(place(&clock, 0, HOST, HOST + 300), 300);
    assert_int_equal(place(&clock, 1, 0, HOST + SECOND + 300), SECOND);
    assert_int_equal(place(&clock, 2, 77, HOST + 2 * SECOND + 300), 2 * SECOND);
    assert_int_equal(place(&clock, 3, HOST + 3 * SECOND, 77), 3 * SECOND);
    assert_int_equal(place(&clock, 4, HOST + 4 * SECOND, HOST + 4 * SECOND + 9), 4 * SECOND + 9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_command_starts_as_long_after_its_call_as_after_it_was_queued),
        CASE(times_on_two_clocks_put_a_command_at_its_call_and_disturb_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
