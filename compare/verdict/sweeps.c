#include "compare/verdict/sweeps.h"

#include "common/base/text.h"
#include "common/model/numbers.h"
#include "compare/verdict/crossovers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Each part carries its terminator, so that no two different lists of parts give one key. */
static void add_key_part(Text *key, const char *part)
{
    text_add(key, part);
    text_add(key, "\x1f");
}

/* +1 for a name that says "size", -1 for one that says "not a size", else 0. */
static int size_hint(const char *name)
{
    static const char *const sizes[] = {"size", "elem", "byte",  "len",
                                        "side", "item", "count", "batch"};
    static const char *const others[] = {"device", "gpu",   "repeats",    "iterations", "min_time",
                                         "seed",   "value", "gomaxprocs", AXIS_VARIANT};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (strcasecmp(name, others[i]) == 0)
            return -1;
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (strcasestr(name, sizes[i]))
            return 1;
    return strcasecmp(name, "n") == 0;
}

/* How much an axis looks like the size; 0 if it cannot be. An axis needs three different numbers,
 * or two if its name says "size". Then the one that spans the most, in the most steps, wins. */
static double size_score(Arena *arena, const Rows *rows, const char *name)
{
    Numbers sizes = {0};
    LIST_EACH (row, rows) {
        const Axis *axis = axes_find(&(*row)->subject->axes, name);
        if (axis && axis->number > 0)
            LIST_PUSH(arena, &sizes, axis->number);
    }
    sort_numbers(sizes.items, sizes.count);
    size_t steps = 0;
    for (size_t i = 1; i < sizes.count; i++)
        steps += sizes.items[i] != sizes.items[i - 1];
    int hint = size_hint(name);
    if (hint < 0 || steps < (hint ? 1 : 2))
        return 0;
    return (1 + hint) * (double)steps * log(sizes.items[sizes.count - 1] / sizes.items[0]);
}

static const char *find_size_axis(Arena *arena, const Rows *rows)
{
    enum { MOST_CANDIDATES = 32 };
    const char *best = NULL;
    double best_score = 0;
    Words tried = {0};
    LIST_EACH (row, rows) {
        LIST_EACH (axis, &(*row)->subject->axes) {
            if (isnan(axis->number) || tried.count == MOST_CANDIDATES ||
                words_contain(&tried, axis->name))
                continue;
            LIST_PUSH(arena, &tried, axis->name);
            double score = size_score(arena, rows, axis->name);
            if (score > best_score) {
                best = axis->name;
                best_score = score;
            }
        }
    }
    return best;
}

static int by_size(const void *a, const void *b, void *axis)
{
    const Case *x = (*(Row *const *)a)->subject, *y = (*(Row *const *)b)->subject;
    double first = axes_find(&x->axes, axis)->number, second = axes_find(&y->axes, axis)->number;
    return first != second ? (first > second) - (first < second) : strcmp(x->name, y->name);
}

static bool has_number(const Row *row, const char *name)
{
    const Axis *axis = axes_find(&row->subject->axes, name);
    return axis && !isnan(axis->number);
}

static double number_of(const Row *row, const char *name)
{
    return has_number(row, name) ? axes_find(&row->subject->axes, name)->number : NAN;
}

static bool rises_in_step(const Rows *by_rising_size, const char *size_axis, const char *name)
{
    for (size_t i = 1; i < by_rising_size->count; i++) {
        const Row *previous = by_rising_size->items[i - 1], *row = by_rising_size->items[i];
        double step = number_of(row, name) - number_of(previous, name);
        if (!(number_of(row, size_axis) > number_of(previous, size_axis) ? step > 0 : step == 0))
            return false;
    }
    return true;
}

/* The size axis, and those that only say the size again, as in gemm/64/64/64 or a column of its
 * logarithm. Holding these fixed would leave every row in a sweep of its own. */
static Words find_moving_axes(Arena *arena, const Rows *rows, const char *size_axis)
{
    Words moving = {0};
    Rows sized = {0};
    LIST_EACH (row, rows)
        if (has_number(*row, size_axis))
            LIST_PUSH(arena, &sized, *row);
    if (!sized.count)
        return moving;
    qsort_r(sized.items, sized.count, sizeof(Row *), by_size, (void *)size_axis);
    LIST_EACH (axis, &sized.items[0]->subject->axes)
        if (rises_in_step(&sized, size_axis, axis->name))
            LIST_PUSH(arena, &moving, axis->name);
    return moving;
}

static Sweep *new_sweep(Arena *arena, const Rows *rows, const char *size_axis, const Words *moving)
{
    qsort_r(rows->items, rows->count, sizeof(Row *), by_size, (void *)size_axis);
    const Case *first = rows->items[0]->subject;
    Sweep *sweep = ARENA_NEW(arena, Sweep);
    *sweep = (Sweep){.benchmark = first->benchmark, .axis = size_axis, .rows = *rows};
    LIST_EACH (axis, &first->axes)
        if (!words_contain(moving, axis->name))
            LIST_PUSH(arena, &sweep->fixed, *axis);
    sweep->crossovers = crossovers_find(arena, &sweep->rows);
    return sweep;
}

/* `rows` are those of one benchmark and metric. */
static void add_benchmark(Arena *arena, Comparison *comparison, const Rows *rows)
{
    const char *size_axis = find_size_axis(arena, rows);
    Words moving = find_moving_axes(arena, rows, size_axis);
    Groups groups = {0};
    Text key = text_new(arena);
    LIST_EACH (row, rows) {
        text_clear(&key);
        if (!has_number(*row, size_axis))
            text_add(&key, (*row)->subject->name); /* a group of its own */
        else
            LIST_EACH (axis, &(*row)->subject->axes) {
                add_key_part(&key, axis->name);
                add_key_part(&key, words_contain(&moving, axis->name) ? "" : axis->text);
            }
        groups_add(arena, &groups, key.bytes, *row);
    }
    LIST_EACH (group, &groups.lists) {
        if ((*group)->count > 1)
            LIST_PUSH(arena, &comparison->sweeps, new_sweep(arena, *group, size_axis, &moving));
        LIST_APPEND(arena, &comparison->rows, *group);
    }
}

void sweeps_find(Arena *arena, Comparison *comparison)
{
    Groups metrics = {0}, benchmarks = {0};
    LIST_EACH (row, &comparison->rows)
        groups_add(arena, &metrics, (*row)->metric, *row);
    Text key = text_new(arena);
    LIST_EACH (metric, &metrics.lists) {
        LIST_EACH (row, *metric) {
            text_clear(&key);
            add_key_part(&key, (*row)->metric);
            add_key_part(&key, (*row)->subject->benchmark);
            groups_add(arena, &benchmarks, key.bytes, *row);
        }
    }
    comparison->rows = (Rows){0};
    LIST_EACH (benchmark, &benchmarks.lists)
        add_benchmark(arena, comparison, *benchmark);
}
