/* Times restated as work in a second. */
#ifndef REPORTS_LAYOUT_THROUGHPUT_H
#define REPORTS_LAYOUT_THROUGHPUT_H

#include "common/model/comparison.h"

/* One side's bytes, operations and items a second: zeros, unless the row is its time. */
Work throughput_of(const Row *row, const Measure *measure);

#endif
