/* libbench-worker.so: the process in which benchmarks run, as a library. It defines the functions
 * of bench.h, so a host that loads it at run time must do so with RTLD_GLOBAL. bench-run starts the
 * host, and talks to the library as runner/protocol/protocol.h describes. */
#ifndef RUNNER_WORKER_WORKER_H
#define RUNNER_WORKER_WORKER_H

#include "runner/worker/api/loader.h"

/* Serves bench-run until that is done with it, and gives the code to exit with: 2 if this process
 * was not started by bench-run. `loader` may be NULL. */
BENCH_EXPORT int bench_worker_serve(BenchLoader *loader, void *user_data);

struct Device;

/* The same in a process that has started bench-run with --caller, and has been sent these two
 * descriptors. Whatever happens, it returns. `gpu` starts as NULL, and keeps the device open from
 * one call to the next: a framework remembers the streams that it has used. */
BENCH_EXPORT int bench_worker_serve_in_caller(int channel, int heartbeat, BenchLoader *loader,
                                              void *user_data, struct Device **gpu);

/* Lists the compute capabilities that a module must be built for, as 90 for 9.0, and gives their
 * count. `room` is at least 1. */
BENCH_EXPORT int bench_worker_gpu_capabilities(int capabilities[], int room);

#endif
