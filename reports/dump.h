/* -d FILE: a comparison in the shape of the dump of Google Benchmark's compare.py. */
#ifndef REPORTS_DUMP_H
#define REPORTS_DUMP_H

#include "common/comparison.h"
#include "common/error.h"

/* `comparison` is of all metrics, and unsorted. Only cases with a time on both sides are written.
 */
bool dump_write(const char *path, const Comparison *comparison, bool with_utest, Error *error);

#endif
