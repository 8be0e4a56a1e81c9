/* Traces the program once: starts it with the library injected, and gathers until it ends. */
#ifndef RUNNER_TRACE_TRACE_PROCESS_H
#define RUNNER_TRACE_TRACE_PROCESS_H

#include "runner/trace/child.h"
#include "runner/trace/chrome.h"
#include "runner/trace/collector.h"
#include "runner/trace/kernel_totals.h"
#include "runner/trace/settings.h"

/* What lasts from one process to the next. */
typedef struct {
    const TraceSettings *settings;
    Child child;
    KernelTotals totals;
    Chrome *chrome; /* may be NULL */
} Tracer;

/* Fails only if the program was not started. One that cannot be traced is run as it is, and the
 * account, which lives in `arena`, says why. */
bool trace_process(Arena *arena, Tracer *tracer, Account *account, Error *error);

#endif
