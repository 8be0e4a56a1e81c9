#include "runner/worker/plan/points.h"

#include "common/model/names.h"
#include "runner/worker/api/case.h"
#include "runner/worker/plan/axis_values.h"

typedef struct {
    Arena *arena;
    const Bench *bench;
    const void *listed;
    Words *values; /* for each axis; none leaves the axis out */
    SweepPoints *points;
    Map by_name;
} Expansion;

bool points_read_item(Arena *arena, const Bench *bench, const DeclaredAxis *axis, const char *item,
                      Words *values, Error *error)
{
    Words choices = axis->full;
    if (axis->type == BENCH_CHOICE && !choices.count) {
        LIST_EACH (listed, &bench->listed)
            if (properties_get(&listed->values, axis->name))
                words_add_once(arena, &choices, properties_get(&listed->values, axis->name));
    }
    return axis_values_add(arena, axis->type, &choices, item, values, error);
}

static Axes applicable_axes(const Expansion *expansion, const size_t *position)
{
    const Bench *bench = expansion->bench;
    SweepPoint whole = {.bench = bench, .listed = expansion->listed};
    for (size_t i = 0; i < bench->axes.count; i++)
        if (expansion->values[i].count)
            axes_add(expansion->arena, &whole.axes, bench->axes.items[i].name,
                     expansion->values[i].items[position[i]]);
    Axes kept = {0};
    LIST_EACH (axis, &whole.axes) {
        const DeclaredAxis *declared = benchmark_axis(bench, axis->name);
        if (!declared->applies || declared->applies(&(BenchCase){.point = &whole}))
            LIST_PUSH(expansion->arena, &kept, *axis);
    }
    return kept;
}

static bool add_point(Expansion *expansion, const size_t *position, Error *error)
{
    Arena *arena = expansion->arena;
    SweepPoint *point = ARENA_NEW(arena, SweepPoint);
    *point = (SweepPoint){expansion->bench, expansion->listed, applicable_axes(expansion, position),
                          NULL};
    point->name = name_from_axes(arena, expansion->bench->name, &point->axes);
    const SweepPoint *twin = map_get(&expansion->by_name, point->name);
    if (twin) /* as when an axis does not apply */
        return twin->listed == point->listed ||
               error_input(error, "two listed cases are both named %s", point->name);
    map_put(arena, &expansion->by_name, point->name, point);
    LIST_PUSH(arena, expansion->points, point);
    return true;
}

/* Counts through the values as an odometer does, the last axis fastest. */
static bool multiply(Expansion *expansion, Error *error)
{
    size_t axes = expansion->bench->axes.count;
    double product = 1;
    for (size_t i = 0; i < axes; i++)
        product *= expansion->values[i].count ? (double)expansion->values[i].count : 1;
    if (product + (double)expansion->by_name.count > MOST_CASES)
        return error_input(error, "%s has more than %d cases: choose fewer values with --axis",
                           expansion->bench->name, MOST_CASES);
    size_t *position = arena_array(expansion->arena, axes, sizeof *position);
    for (size_t wheel = 1; wheel > 0;) {
        if (!add_point(expansion, position, error))
            return false;
        for (wheel = axes; wheel > 0; wheel--) {
            if (++position[wheel - 1] < expansion->values[wheel - 1].count)
                break;
            position[wheel - 1] = 0;
        }
    }
    return true;
}

/* A listed case's own value stands, so --axis can only pick the case or pass it over. */
static bool choose_values(Expansion *expansion, const ListedCase *listed, bool full,
                          const Words *const *chosen)
{
    bool wanted = full || listed->sweep == BENCH_BRIEF;
    bool is_narrow = listed->sweep == BENCH_FULL_NARROW, is_wide = full && !is_narrow;
    for (size_t i = 0; i < expansion->bench->axes.count; i++) {
        const DeclaredAxis *axis = &expansion->bench->axes.items[i];
        const char *own = properties_get(&listed->values, axis->name);
        if (chosen[i] && (own ? !words_contain(chosen[i], own) : !chosen[i]->count))
            return false;
        wanted |= chosen[i] && !is_narrow;
        expansion->values[i] = own         ? (Words){0}
                               : chosen[i] ? *chosen[i]
                               : is_wide   ? axis->full
                                           : axis->brief;
        if (own)
            LIST_PUSH(expansion->arena, &expansion->values[i], own);
    }
    return wanted;
}

static const Words *read_choice(Arena *arena, const Bench *bench, const DeclaredAxis *axis,
                                const char *text)
{
    if (!text)
        return NULL;
    Words items = words_split(arena, text, ','), *values = ARENA_NEW(arena, Words);
    LIST_EACH (item, &items) /* one that does not suit may be meant for another benchmark */
        points_read_item(arena, bench, axis, *item, values, &(Error){0});
    return values;
}

bool points_expand(Arena *arena, const Bench *bench, bool full, const Properties *chosen,
                   SweepPoints *points, Error *error)
{
    const Words **choices = arena_array(arena, bench->axes.count, sizeof *choices);
    for (size_t i = 0; i < bench->axes.count; i++)
        choices[i] = read_choice(arena, bench, &bench->axes.items[i],
                                 properties_get(chosen, bench->axes.items[i].name));
    Expansion expansion = {.arena = arena,
                           .bench = bench,
                           .values = arena_array(arena, bench->axes.count, sizeof(Words)),
                           .points = points};
    if (!bench->listed.count)
        return !choose_values(&expansion, &(ListedCase){0}, full, choices) ||
               multiply(&expansion, error);
    LIST_EACH (listed, &bench->listed) {
        expansion.listed = listed->data;
        if (choose_values(&expansion, listed, full, choices) && !multiply(&expansion, error))
            return false;
    }
    return true;
}
