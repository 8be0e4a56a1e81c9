/* How a host of the worker's library declares benchmarks of its own, such as an interpreter's. */
#ifndef RUNNER_WORKER_API_LOADER_H
#define RUNNER_WORKER_API_LOADER_H

#include "kernels/bench.h"

/* It is asked about each of the sides' files. It either declares what the file holds, as
 * BENCH_MODULE does, or gives false, and the file is then loaded as a module. */
typedef bool BenchLoader(BenchModule *module, const char *path, void *user_data);

#endif
