/* A traced launch as results that can be stored and compared. */
#ifndef RUNNER_TRACE_CASES_H
#define RUNNER_TRACE_CASES_H

#include "common/model/results.h"
#include "runner/trace/kernel_totals.h"

/* Adds the values of a ranked census's present launch, which is `launch` of the run. The first case
 * is `total`. Each other is a kernel, described as it was in its first launch. */
void cases_add(Run *run, const Census *census, uint32_t launch);

#endif
