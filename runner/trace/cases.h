/* A traced process as results that can be stored and compared. */
#ifndef RUNNER_TRACE_CASES_H
#define RUNNER_TRACE_CASES_H

#include "common/model/results.h"
#include "runner/trace/kernel_totals.h"

/* Adds the values of ranked totals' present process, which is `process` of the run. The first
 * case is `total`. Each other is a kernel, described as it was in its first process. */
void cases_add(Run *run, const KernelTotals *totals, uint32_t process);

#endif
