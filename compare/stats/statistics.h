/* The arithmetic behind the intervals. It knows numbers, and nothing of benchmarks. */
#ifndef COMPARE_STATS_STATISTICS_H
#define COMPARE_STATS_STATISTICS_H

#include <stddef.h>

/* The chance that an interval misses the truth, and the share of discoveries that may be false. */
#define ERROR_RATE 0.05

/* A location, its standard error, and the degrees of freedom of that error. */
typedef struct {
    double center, error, freedom;
} Estimate;

/* Two independent errors together. It stands in for hypot, which would make a build need glibc
 * 2.35. */
double root_sum_square(double a, double b);

/* Each of these needs at least two values. */
Estimate estimate_mean(const double *values, size_t count);
/* The mean of the middle 60%, with Tukey and McLaughlin's error from the winsorised variance. */
Estimate estimate_trimmed_mean(const double *sorted, size_t count);
/* The median, with Price and Bonett's error from two order statistics. */
Estimate estimate_median(const double *sorted, size_t count);
/* b - a for independent estimates, with Welch and Satterthwaite's degrees of freedom. */
Estimate estimate_difference(Estimate a, Estimate b);
/* With a further, independent error. */
Estimate estimate_widened(Estimate estimate, double error, double freedom);

/* Half the width of the estimate's 95% interval. */
double estimate_margin(Estimate estimate);

/* P(Z > z), and the z that leaves `tail` above it, for a tail of at most a half. */
double normal_tail(double z);
double normal_quantile(double tail);
/* P(T > t) for Student's t. */
double student_tail(double t, double freedom);
/* The t that leaves `tail` above it, for a tail of at most a half. */
double student_quantile(double tail, double freedom);

/* Benjamini and Hochberg's rule: the largest p that counts as a discovery, or -1 if none does.
 * Sorts `p`. */
double discovery_cutoff(double *p, size_t count);

#endif
