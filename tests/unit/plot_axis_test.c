#include "common/base/text.h"
#include "reports/plots/plot_axis.h"
#include "tests/unit/support.h"

#include <stdlib.h>

static int by_value(const void *a, const void *b)
{
    double x = ((const Tick *)a)->value, y = ((const Tick *)b)->value;
    return (x > y) - (x < y);
}

static const char *labels(Arena *arena, PlotAxis axis)
{
    Words words = {0};
    qsort(axis.ticks.items, axis.ticks.count, sizeof(Tick), by_value);
    LIST_EACH (tick, &axis.ticks)
        LIST_PUSH(arena, &words, tick->label);
    return words_join(arena, &words, ", ");
}

static const char *time_labels(Arena *arena, double low, double high)
{
    return labels(arena, plot_axis_of_values(arena, (Extent){low, high}, UNIT_SECONDS, true, 10));
}

TEST(values_get_round_ticks_at_any_span)
{
    assert_string_equal(time_labels(arena, 1e-6, 1e-3), "1 µs, 10 µs, 100 µs, 1 ms");
    assert_string_equal(time_labels(arena, 2e-4, 5e-3), "200 µs, 500 µs, 1 ms, 2 ms, 5 ms");
    assert_string_equal(time_labels(arena, 1, 1.4), "1 s, 1.1 s, 1.2 s, 1.3 s, 1.4 s");
    assert_string_equal(time_labels(arena, 5, 5), "4.9 s, 5 s, 5.1 s");
}

TEST(values_down_to_zero_get_a_linear_plot_axis)
{
    PlotAxis axis = plot_axis_of_values(arena, (Extent){0, 40}, UNIT_COUNT, true, 10);
    assert_string_equal(labels(arena, axis), "0, 10, 20, 30, 40");
    assert_near(plot_axis_place(&axis, 20), 0.5, 1e-12);
}

TEST(changes_are_worded_by_the_better_direction)
{
    Row time = {.unit = UNIT_SECONDS, .better = BETTER_LOWER};
    Row rate = {.unit = UNIT_FLOPS, .better = BETTER_HIGHER};
    Row other = {.unit = UNIT_UNKNOWN};
    Extent wide = {0.1, 10}, narrow = {0.95, 1.05};
    assert_string_equal(labels(arena, plot_axis_of_changes(arena, wide, &time, 3)),
                        "10× faster, no change, 10× slower");
    assert_string_equal(labels(arena, plot_axis_of_changes(arena, narrow, &rate, 3)),
                        "5% slower, no change, 5% faster");
    assert_string_equal(labels(arena, plot_axis_of_changes(arena, narrow, &other, 3)),
                        "5% lower, no change, 5% higher");
}

TEST(changes_have_a_scale_even_in_little_room)
{
    Row time = {.unit = UNIT_SECONDS, .better = BETTER_LOWER};
    assert_true(plot_axis_of_changes(arena, (Extent){0.87, 1.13}, &time, 3).ticks.count > 1);
}

TEST(crowded_sizes_keep_their_powers_of_two)
{
    Axes sizes = {0};
    for (int side = 128; side <= 2048; side += 128)
        axes_add(arena, &sizes, "side", arena_format(arena, "%d", side));
    assert_string_equal(labels(arena, plot_axis_of_sizes(arena, &sizes, 30)),
                        "128, 256, 512, 1 Ki, 2 Ki");
}

TEST(what_is_out_of_range_lies_at_the_end)
{
    PlotAxis axis = {.from = 1, .to = 100, .logarithmic = true};
    assert_near(plot_axis_place(&axis, 10), 0.5, 1e-12);
    assert_true(plot_axis_place(&axis, INFINITY) == 1 && plot_axis_place(&axis, -3) == 0);
    assert_true(isnan(plot_axis_place(&axis, NAN)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(values_get_round_ticks_at_any_span),
        CASE(values_down_to_zero_get_a_linear_plot_axis),
        CASE(changes_are_worded_by_the_better_direction),
        CASE(changes_have_a_scale_even_in_little_room),
        CASE(crowded_sizes_keep_their_powers_of_two),
        CASE(what_is_out_of_range_lies_at_the_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
