/* -d FILE: a comparison in the shape of the dump of Google Benchmark's compare.py. */
#ifndef REPORTS_TEXT_COMPARE_PY_JSON_H
#define REPORTS_TEXT_COMPARE_PY_JSON_H

#include "common/base/error.h"
#include "common/model/comparison.h"

/* `comparison` is of all metrics, and unsorted. Only cases with a time on both sides are written.
 */
bool compare_py_json_write(const char *path, const Comparison *comparison, bool with_utest,
                           Error *error);

#endif
