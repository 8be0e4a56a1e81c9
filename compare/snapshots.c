#include "compare/snapshots.h"

#include "common/numbers.h"
#include "db/formats/formats.h"

#include <math.h>
#include <stdlib.h>

/* Where one of the run's launches went. */
typedef struct {
    Snapshot *snapshot;
    uint32_t launch;
} Seat;

static const Seat *seat_launches(Arena *arena, const Run *run, Snapshot *snapshots,
                                 Moments *moments)
{
    Seat *seats = arena_array(arena, run->launches.count, sizeof *seats), *seat = seats;
    Map by_commit = {0};
    LIST_EACH (launch, &run->launches) {
        const char *commit = properties_get(&launch->environment, ENV_COMMIT);
        Snapshot *snapshot = commit ? map_get(&by_commit, commit) : NULL;
        if (!snapshot) {
            snapshot = &snapshots[moments->count];
            LIST_PUSH(arena, moments,
                      (Moment){.commit = arena_text(arena, commit),
                               .date = arena_text(arena, launch->started)});
        }
        if (commit)
            map_put(arena, &by_commit, commit, snapshot);
        *seat++ = (Seat){snapshot, (uint32_t)snapshot->launches.count};
        LIST_PUSH(arena, &snapshot->launches, *launch);
    }
    return seats;
}

static void observe(Arena *arena, Seat seat, const Case *c, const Series *series, double value)
{
    LIST_PUSH(arena, &seat.snapshot->observations,
              (Observation){c->name, c->timer, series->metric, series->unit, series->better,
                            .value = value, .launch = seat.launch});
}

static int by_launch_then_value(const void *a, const void *b)
{
    const Sample *x = a, *y = b;
    if (x->launch != y->launch)
        return x->launch < y->launch ? -1 : 1;
    return (x->value > y->value) - (x->value < y->value);
}

/* A launch counts by its samples' median, and failing those by what its summary reports. */
static void observe_series(Arena *arena, const Seat *seats, size_t launches, const Case *c,
                           const Series *series)
{
    Arena *scratch = arena_new();
    bool *is_observed = arena_array(scratch, launches, sizeof *is_observed);
    Sample *usable = arena_array(scratch, series->samples.count, sizeof *usable);
    size_t count = 0;
    LIST_EACH (sample, &series->samples)
        if (series_can_use(series, sample->value))
            usable[count++] = *sample;
    qsort(usable, count, sizeof *usable, by_launch_then_value);
    Numbers values = {0};
    for (size_t i = 0; i < count; i++) {
        LIST_PUSH(scratch, &values, usable[i].value);
        if (i + 1 < count && usable[i + 1].launch == usable[i].launch)
            continue;
        observe(arena, seats[usable[i].launch], c, series,
                quantile(values.items, values.count, 0.5));
        is_observed[usable[i].launch] = true;
        values.count = 0;
    }
    LIST_EACH (summary, &series->summaries)
        if (!is_observed[summary->launch])
            observe(arena, seats[summary->launch], c, series,
                    isnan(summary->median) ? summary->mean : summary->median);
    LIST_EACH (sample, &series->samples)
        if (!is_observed[sample->launch])
            observe(arena, seats[sample->launch], c, series, NAN);
    arena_free(scratch);
}

static bool ends_with_value_of(const Snapshot *snapshot, const Case *c)
{
    for (size_t i = snapshot->observations.count;
         i-- > 0 && snapshot->observations.items[i].name == c->name;)
        if (!isnan(snapshot->observations.items[i].value))
            return true;
    return false;
}

/* A file's case has one status for all of its launches. It is given to those without a value. */
static void observe_status(Arena *arena, Snapshot *snapshots, size_t count, const Case *c)
{
    for (Snapshot *snapshot = snapshots; snapshot < snapshots + count; snapshot++)
        if (!ends_with_value_of(snapshot, c))
            LIST_PUSH(arena, &snapshot->observations,
                      (Observation){c->name, .status = c->status, .reason = c->reason});
}

const Snapshot *snapshots_cut(Arena *arena, const Run *run, Pattern *filter, Moments *moments,
                              Words *warnings)
{
    Snapshot *snapshots = arena_array(arena, run->launches.count, sizeof *snapshots);
    const Seat *seats = seat_launches(arena, run, snapshots, moments);
    LIST_EACH (each, &run->cases) {
        const Case *c = *each;
        if (!pattern_matches(filter, c->name))
            continue;
        LIST_EACH (series, &c->series)
            observe_series(arena, seats, run->launches.count, c, *series);
        if (c->status == STATUS_OK)
            continue;
        observe_status(arena, snapshots, moments->count, c);
        words_add_once(arena, warnings,
                       "a case that failed or was skipped in the file counts so wherever it has no "
                       "value, and any value beside such a status is used");
    }
    return snapshots;
}
