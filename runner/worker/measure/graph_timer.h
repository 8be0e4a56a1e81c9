/* Batches as graphs. graph_timer is in timer.h, with the others. */
#ifndef RUNNER_WORKER_MEASURE_GRAPH_TIMER_H
#define RUNNER_WORKER_MEASURE_GRAPH_TIMER_H

#include "runner/worker/measure/timer.h"

/* Captures the batch on the home stream, and times its replay on its own. A capture that fails may
 * have harmed the module or CUDA, and so ends the worker: see ATTEMPT_GRAPHS. */
BatchTime graph_replay(const Batch *batch);

#endif
