/* Benchmarks of functions over arrays, which is how a BenchLoader for an interpreter declares them.
 * They differ from a module's in that the worker finds out what bench.h has a module say:
 *
 *   - Every array that the functions take is declared as an input. Those that the first variant
 *     alters become in-out buffers, which are reset; or outputs, if nothing reads them.
 *   - A function allocates the arrays that it returns. They are copied out after a checked call.
 *   - A function may work anywhere. If that is outside the stream, the host's clock times it.
 *
 * This is no released interface: runner/python/ is built with it, and mirrors it in _native.py. */
#ifndef RUNNER_WORKER_API_FUNCTIONS_H
#define RUNNER_WORKER_API_FUNCTIONS_H

#include "kernels/bench.h"

enum { BENCH_NO_GPU = -1 };

/* These add to the steps of bench.h, of which a variant has only `run`. */
typedef struct {
    /* The GPU that the case's inputs are on, or BENCH_NO_GPU. It may only read axes. */
    int (*find_gpu)(BenchCase *c);
    /* Untimed, whenever the next step is not of the same variant or common case as the last. */
    BenchStep *enter;
    /* The device's memory for an argument, or NULL if there is no room. The interpreter owns it,
     * because a function may keep its arguments for longer than the case lasts. */
    void *(*allocate)(BenchCase *c, const char *name, size_t bytes);
    /* A variant's first calls, which may take long. */
    BenchStep *compile;
    /* Untimed, before each call of a variant that has a reset step: see bench_need_reset. */
    BenchStep *reset;
    /* Sets every byte of the memory that the next call's results are likely to be given. */
    void (*fill_free_memory)(BenchCase *c, int byte);
    /* With BENCH_SYNC_SELF, after the last of some calls: waits until their work is done. */
    BenchStep *await;
    /* Calls bench_return for each array that the last call, or the reference, has returned. */
    BenchStep *collect;
    /* The device is full: gives back the memory that the frameworks keep for later. */
    BenchStep *empty_caches;
    /* Lets go of all that the common case holds. */
    BenchStep *release;
} BenchFunctionSteps;

BENCH_EXPORT void bench_set_function_steps(Bench *bench, const BenchFunctionSteps *steps);

/* In a loader: which of the process's builds the module belongs to. */
BENCH_EXPORT size_t bench_build_index(BenchModule *module);
/* In a loader: its build cannot share a process with an earlier one, for this reason. */
BENCH_EXPORT void bench_keep_apart(BenchModule *module, const char *reason);

/* The GPU in use, or BENCH_NO_GPU. */
BENCH_EXPORT int bench_gpu(BenchCase *c);

/* In prepare: declares an input buffer. */
BENCH_EXPORT void bench_argument(BenchCase *c, const char *name, BenchType type, size_t count);
/* In inputs: gives it a copy of this memory, which may be the device's. */
BENCH_EXPORT void bench_set_argument(BenchCase *c, const char *name, const void *memory);

/* In compile: a capture of the variant would fail, and might harm its framework. */
BENCH_EXPORT void bench_avoid_graphs(BenchCase *c);
/* In compile: a call uses up something that the interpreter holds, and its reset step renews. */
BENCH_EXPORT void bench_need_reset(BenchCase *c);

/* In collect. The memory may be the host's or the device's, and lasts until the next step. The
 * default tolerance is that of `precision`, the type that the array had before any conversion. */
BENCH_EXPORT void bench_return(BenchCase *c, const char *name, BenchType type, size_t count,
                               const void *memory, BenchType precision);
/* In collect: what the variants' results must have in common apart from their values, as a line for
 * each that can follow "it returns". */
BENCH_EXPORT void bench_describe_results(BenchCase *c, const char *lines);

#endif
