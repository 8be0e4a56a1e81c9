#include "runner/worker/plan/axis_values.h"

#include "common/base/text.h"
#include "common/base/units.h"

#include <math.h>
#include <string.h>

enum { MOST_VALUES = 10000 };

static bool add_number(Arena *arena, BenchAxisType type, double number, const char *item,
                       Words *values, Error *error)
{
    if (type != BENCH_REAL && (number != floor(number) || fabs(number) > 0x1p53))
        return error_input(error, "'%s' gives %g, which is not a whole number up to 2^53", item,
                           number);
    if (type == BENCH_SIZE && number < 1)
        return error_input(error, "'%s' gives %g, but a size is at least 1", item, number);
    if (values->count == MOST_VALUES)
        return error_input(error, "'%s' makes more than %d values", item, MOST_VALUES);
    /* Fifteen digits, so that 0.1 + 0.2 is 0.3. Adding zero turns a whole -0 into 0. */
    words_add_once(arena, values,
                   type == BENCH_REAL ? arena_format(arena, "%.15g", number)
                                      : arena_format(arena, "%.0f", number + 0.0));
    return true;
}

static bool add_range(Arena *arena, BenchAxisType type, const char *item, Words *values,
                      Error *error)
{
    Words parts = words_split(arena, item, ':');
    double first, last, step;
    if (parts.count != 3 || !parse_size(parts.items[0], &first) ||
        !parse_size(parts.items[1], &last) || !*parts.items[2] || !strchr("x+", *parts.items[2]) ||
        !parse_size(parts.items[2] + 1, &step))
        return error_input(error, "'%s' is not a range, such as 1K:128M:x8 or 128:2048:+128", item);
    bool multiplies = *parts.items[2] == 'x';
    if (last < first || (multiplies ? step <= 1 || first <= 0 : step <= 0))
        return error_input(error, "the range '%s' does not rise from its first value to its last",
                           item);
    double steps =
        floor((multiplies ? log(last / first) / log(step) : (last - first) / step) + 1e-9);
    if (steps >= MOST_VALUES)
        return error_input(error, "'%s' makes more than %d values", item, MOST_VALUES);
    for (int i = 0; i <= (int)steps; i++)
        if (!add_number(arena, type, multiplies ? first * pow(step, i) : first + i * step, item,
                        values, error))
            return false;
    return true;
}

bool axis_values_add(Arena *arena, BenchAxisType type, const Words *choices, const char *item,
                     Words *values, Error *error)
{
    if (!*item)
        return error_input(error, "a value is empty");
    if (type == BENCH_CHOICE && choices && !words_contain(choices, item))
        return error_choice(error, "value", item, choices);
    if (type == BENCH_CHOICE || type == BENCH_TEXT) {
        words_add_once(arena, values, item);
        return true;
    }
    if (strchr(item, ':'))
        return add_range(arena, type, item, values, error);
    double number;
    if (!parse_size(item, &number))
        return error_input(error,
                           "'%s' is not a number (such as 1000 or 4K) or a range (such as "
                           "1K:128M:x8 or 128:2048:+128)",
                           item);
    return add_number(arena, type, number, item, values, error);
}
