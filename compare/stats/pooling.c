#include "compare/stats/pooling.h"

#include <math.h>

/* A few rows are always noisier than the rest, so the pool never outweighs a row by much. */
enum { FEWEST_ESTIMATES = 30, MOST_FREEDOM = 12, SERIES_FROM = 6 };

/* The mean of the log of a variance that was estimated with this freedom, less the truth's log. */
static double log_bias(double freedom)
{
    double x = freedom / 2, digamma = 0;
    for (int i = 0; i < SERIES_FROM; i++)
        digamma -= 1 / (x + i);
    double y = x + SERIES_FROM;
    return digamma + log(y) - 1 / (2 * y) - 1 / (12 * y * y) - log(x);
}

/* And that log's variance: the trigamma function of half the freedom. */
static double log_variance(double freedom)
{
    double x = freedom / 2, y = x + SERIES_FROM;
    double trigamma = 1 / y + 1 / (2 * y * y) + 1 / (6 * y * y * y);
    for (int i = 0; i < SERIES_FROM; i++)
        trigamma += 1 / ((x + i) * (x + i));
    return trigamma;
}

Pool pool_errors(const Estimate *estimates, size_t count)
{
    double used = 0, mean = 0, squares = 0, by_chance = 0;
    for (const Estimate *each = estimates; each < estimates + count; each++) {
        if (each->error > 0) {
            double value = 2 * log(each->error) - log_bias(each->freedom), offset = value - mean;
            mean += offset / ++used;
            squares += offset * (value - mean);
            by_chance += log_variance(each->freedom);
        }
    }
    if (used < FEWEST_ESTIMATES)
        return (Pool){0};
    double unexplained = squares / (used - 1) - by_chance / used;
    int freedom = MOST_FREEDOM;
    while (freedom && log_variance(freedom) < unexplained)
        freedom--;
    return freedom ? (Pool){exp(mean + log_bias(freedom)), freedom} : (Pool){0};
}

Estimate pool_moderate(Pool pool, Estimate estimate)
{
    if (pool.freedom == 0 || estimate.error == 0)
        return estimate;
    double freedom = pool.freedom + estimate.freedom;
    double squares = pool.freedom * pool.variance + estimate.freedom * pow(estimate.error, 2);
    return (Estimate){estimate.center, sqrt(squares / freedom), freedom};
}
