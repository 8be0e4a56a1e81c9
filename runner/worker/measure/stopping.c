#include "runner/worker/measure/stopping.h"

#include "compare/stats/statistics.h"
#include "compare/stats/tails.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The interval should reach this share of the threshold on each side. Identical code is then `same`
 * unless its estimate is off by four standard errors. */
static const double SHARE_OF_THRESHOLD = 1.0 / 3;

static const double LONG_AGO_SECONDS = 5;

bool stopping_is_late(size_t rounds, double seconds, double max_seconds)
{
    return (rounds >= FEWEST_ROUNDS && seconds > max_seconds) ||
           (rounds >= FEWEST_SLOW_ROUNDS && seconds > max_seconds + LONG_AGO_SECONDS);
}

/* Of the log of `times` over `base`; or of `times` alone, for a variant with no rival. */
static double margin(const Numbers *times, const Numbers *base)
{
    double *logs = memory_new(times->count, sizeof *logs);
    size_t count = 0;
    for (size_t i = 0; i < times->count; i++) {
        logs[count] = log(base ? times->items[i] / base->items[i] : times->items[i]);
        count += isfinite(logs[count]) != 0;
    }
    sort_numbers(logs, count);
    double result = count < 2 ? 0 : estimate_margin(estimate_trimmed_mean(logs, count));
    free(logs);
    return result;
}

/* A rare stall takes many rounds to tell from noise, and the interval does not show it. */
static bool may_have_tail(const Numbers *times, const Numbers *base, double threshold)
{
    Arena *scratch = arena_new();
    Spikes spikes = {0};
    for (size_t side = 0; side < 2; side++) {
        const Numbers *values = side ? times : base;
        double *sorted = memcpy(arena_array(scratch, values->count, sizeof *sorted), values->items,
                                values->count * sizeof *sorted);
        sort_numbers(sorted, values->count);
        spikes_add_process(scratch, &spikes, side, sorted, values->count);
    }
    TailKind kind = tail_find(&spikes, true, threshold).kind;
    arena_free(scratch);
    return kind == TAIL_HINTED || kind == TAIL_POSSIBLE;
}

size_t stopping_next_look(const Numbers *times, size_t variants, double threshold)
{
    size_t done = times[0].count;
    if (done < EARLY_LOOK)
        return FIRST_LOOK;
    double widest = variants == 1 ? margin(&times[0], NULL) : 0;
    bool is_in_doubt = false;
    for (size_t i = 1; i < variants; i++) {
        widest = fmax(widest, margin(&times[i], &times[0]));
        is_in_doubt |= may_have_tail(&times[i], &times[0], threshold);
    }
    double wanted = SHARE_OF_THRESHOLD * log1p(threshold);
    if (done < FIRST_LOOK) /* so few rounds may be calm by luck, and must do twice as well */
        return widest <= wanted / 2 && !is_in_doubt ? done : FIRST_LOOK;
    if ((widest <= wanted && !is_in_doubt) || done >= MOST_ROUNDS)
        return done;
    /* Looks are far apart, so that a lucky lull in the noise has few chances to end the trial. */
    double growth = fmin(fmax(pow(widest / wanted, 2), 1.5), 4);
    return (size_t)fmin(ceil(growth * (double)done), MOST_ROUNDS);
}
