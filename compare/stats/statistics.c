#include "compare/stats/statistics.h"

#include "common/model/numbers.h"

#include <math.h>

static double clamp(double value, double low, double high)
{
    return fmin(fmax(value, low), high);
}

/* The sum of squared deviations of the values, once they are clamped to [low, high]. */
static double clamped_squares(const double *values, size_t count, double low, double high,
                              double *mean)
{
    double squares = 0;
    *mean = 0;
    for (size_t i = 0; i < count; i++) { /* Welford's update: exact for equal values */
        double value = clamp(values[i], low, high), step = value - *mean;
        *mean += step / (double)(i + 1);
        squares += step * (value - *mean);
    }
    return squares;
}

Estimate estimate_mean(const double *values, size_t count)
{
    double n = (double)count, mean;
    double squares = clamped_squares(values, count, -INFINITY, INFINITY, &mean);
    return (Estimate){mean, sqrt(squares / (n * (n - 1))), n - 1};
}

Estimate estimate_trimmed_mean(const double *sorted, size_t count)
{
    size_t cut = count / 5, kept = count - 2 * cut;
    double h = (double)kept, winsorised_mean;
    double squares =
        clamped_squares(sorted, count, sorted[cut], sorted[count - 1 - cut], &winsorised_mean);
    return (Estimate){estimate_mean(sorted + cut, kept).center, sqrt(squares / (h * (h - 1))),
                      h - 1};
}

double normal_tail(double z)
{
    return erfc(z * M_SQRT1_2) / 2;
}

/* Newton's method, from Hastings' approximation, which is within 0.003. */
double normal_quantile(double tail)
{
    double root = sqrt(-2 * log(tail)), step;
    double z = root - (2.30753 + 0.27061 * root) / (1 + (0.99229 + 0.04481 * root) * root);
    do {
        step = (normal_tail(z) - tail) * sqrt(2 * M_PI) * exp(z * z / 2);
        z += step;
    } while (fabs(step) > 1e-6); /* the error left is about the square of the last step */
    return z;
}

/* P(fewer than `limit` heads in `tosses` fair tosses) */
static double binomial_below(size_t limit, size_t tosses)
{
    double log_chance = -(double)tosses * M_LN2, sum = 0;
    for (size_t heads = 0; heads < limit; heads++) {
        sum += exp(log_chance);
        log_chance += log((double)(tosses - heads) / (double)(heads + 1));
    }
    return sum;
}

Estimate estimate_median(const double *sorted, size_t count)
{
    double n = (double)count;
    size_t rank = (size_t)fmax(1, round((n + 1) / 2 - sqrt(n)));
    double z = normal_quantile(binomial_below(rank, count));
    return (Estimate){quantile(sorted, count, 0.5),
                      (sorted[count - rank] - sorted[rank - 1]) / (2 * z), n - 1};
}

double root_sum_square(double a, double b)
{
    return (double)hypotl(a, b);
}

Estimate estimate_difference(Estimate a, Estimate b)
{
    double error = root_sum_square(a.error, b.error);
    if (error == 0)
        return (Estimate){b.center - a.center, 0, 1};
    double weights = pow(a.error / error, 4) / a.freedom + pow(b.error / error, 4) / b.freedom;
    return (Estimate){b.center - a.center, error, 1 / weights};
}

Estimate estimate_widened(Estimate estimate, double error, double freedom)
{
    return error > 0 ? estimate_difference((Estimate){0, error, freedom}, estimate) : estimate;
}

double estimate_margin(Estimate estimate)
{
    if (estimate.error == 0)
        return 0;
    return estimate.error * student_quantile(ERROR_RATE / 2, estimate.freedom);
}

static double log_beta(double a, double b)
{
    int sign; /* lgamma without _r writes to a global */
    return lgamma_r(a, &sign) + lgamma_r(b, &sign) - lgamma_r(a + b, &sign);
}

/* The regularised incomplete beta function, by its continued fraction and Lentz's method. */
static double incomplete_beta(double a, double b, double x)
{
    if (x <= 0)
        return 0;
    if (x > (a + 1) / (a + b + 2))
        return 1 - incomplete_beta(b, a, 1 - x);
    const double tiny = 1e-300;
    double c = 1, d = 0, fraction = 1;
    for (int i = 1; i < 10000; i++) {
        double m = floor(i / 2.0);
        double term = i % 2 ? -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
                            : m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
        d = 1 / (1 + term * d + tiny);
        c = 1 + term / c + tiny;
        fraction *= c * d;
        if (fabs(c * d - 1) < 1e-14)
            break;
    }
    return exp(a * log(x) + b * log1p(-x) - log_beta(a, b)) / (a * fraction);
}

double student_tail(double t, double freedom)
{
    double tail = incomplete_beta(freedom / 2, 0.5, freedom / (freedom + t * t)) / 2;
    return t >= 0 ? tail : 1 - tail;
}

/* Newton's method again, from Cornish and Fisher's expansion, which is most of the way there. */
double student_quantile(double tail, double freedom)
{
    double z = normal_quantile(tail), z2 = z * z, step;
    double t =
        z * (1 + (z2 + 1) / (4 * freedom) + ((5 * z2 + 16) * z2 + 3) / (96 * freedom * freedom));
    double peak = exp(-log_beta(freedom / 2, 0.5)) / sqrt(freedom);
    do {
        double density = peak * pow(1 + t * t / freedom, -(freedom + 1) / 2);
        step = (student_tail(t, freedom) - tail) / density;
        t += step;
    } while (fabs(step) > 1e-6 * t);
    return t;
}

double discovery_cutoff(double *p, size_t count)
{
    sort_numbers(p, count);
    for (size_t rank = count; rank > 0; rank--)
        if (p[rank - 1] <= ERROR_RATE * (double)rank / (double)count)
            return p[rank - 1];
    return -1;
}
