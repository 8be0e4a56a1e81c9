#include "runner/worker/measure/stopping.h"

#include "compare/stats/statistics.h"

#include <math.h>
#include <stdlib.h>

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

size_t stopping_next_look(const Numbers *times, size_t variants, double threshold)
{
    size_t done = times[0].count;
    if (done < FIRST_LOOK)
        return FIRST_LOOK;
    double widest = variants == 1 ? margin(&times[0], NULL) : 0;
    for (size_t i = 1; i < variants; i++)
        widest = fmax(widest, margin(&times[i], &times[0]));
    double wanted = SHARE_OF_THRESHOLD * log1p(threshold);
    if (widest <= wanted || done >= MOST_ROUNDS)
        return done;
    /* Looks are far apart, so that a lucky lull in the noise has few chances to end the trial. */
    double growth = fmin(fmax(pow(widest / wanted, 2), 1.5), 4);
    return (size_t)fmin(ceil(growth * (double)done), MOST_ROUNDS);
}
