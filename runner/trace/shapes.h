/* The shapes that a kernel ran in, as facts of its case. */
#ifndef RUNNER_TRACE_SHAPES_H
#define RUNNER_TRACE_SHAPES_H

#include "common/model/results.h"
#include "runner/trace/kernel_totals.h"

/* Of the present process. common/model/traces.h says what a comparison reads of them. */
void shapes_describe(Arena *arena, Case *c, const Kernel *kernel);

#endif
