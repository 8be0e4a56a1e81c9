/* Order statistics, which both the store and the comparison need. */
#ifndef COMMON_NUMBERS_H
#define COMMON_NUMBERS_H

#include "common/list.h"

typedef LIST(double) Numbers;

void sort_numbers(double *values, size_t count);
/* Interpolates linearly between neighbours. */
double quantile(const double *sorted, size_t count, double fraction);

#endif
