/* Times restated as work in a second. */
#ifndef REPORTS_THROUGHPUT_H
#define REPORTS_THROUGHPUT_H

#include "common/comparison.h"

/* One side's bytes, operations and items a second: zeros, unless the row is its time. */
Work throughput_of(const Row *row, const Measure *measure);

#endif
