/* What modules declare through bench.h. */
#ifndef RUNNER_WORKER_API_MODULE_H
#define RUNNER_WORKER_API_MODULE_H

#include "common/base/error.h"
#include "common/model/results.h"
#include "runner/worker/api/functions.h"
#include "runner/worker/api/loader.h"
#include "runner/worker/heartbeat.h"

typedef struct {
    const char *name;
    BenchAxisType type;
    Words brief, full;
    bool (*applies)(BenchCase *c);
} DeclaredAxis;

typedef struct {
    BenchSweep sweep;
    const void *data;
    Properties values;
} ListedCase;

struct BenchVariant {
    const char *name;
    BenchDevice device;
    BenchSync sync;
    BenchStep *run, *set_up, *tear_down, *reset;
    void *user_data;
    const char *skip_reason; /* if the device cannot run it */
};

struct Bench {
    BenchModule *module;
    const char *name;
    BenchStep *prepare, *inputs, *reference, *check;
    const BenchFunctionSteps *functions; /* NULL unless its variants are functions */
    void *user_data;
    LIST(DeclaredAxis) axes;
    LIST(ListedCase) listed;
    LIST(BenchVariant *) variants;
    Words variant_names; /* each once, in the order declared */
};

/* What all modules of one worker share. */
typedef struct {
    Arena *arena;
    Heartbeat *heartbeat;
    const Properties *options; /* from --option */
    BenchLoader *loader;       /* may be NULL */
    void *loader_data;
} ModuleHost;

struct BenchModule {
    Arena *arena;
    const ModuleHost *host;
    size_t build; /* its index */
    Words options;
    LIST(Bench *) benchmarks;
    const char *(*take_error)(void);  /* the last error of the module's own CUDA runtime; or NULL */
    const char *(*gpu_targets)(void); /* that it was compiled for; or NULL */
    int cuda_version;                 /* of its runtime, or 0 */
    Error error;
    bool refused;       /* the error is the module's own message */
    bool is_kept_apart; /* and says why it needs a process without the earlier modules */
};

/* One case of one benchmark, before any variant is chosen. */
typedef struct {
    const Bench *bench;
    const void *listed;
    Axes axes;
    const char *name;
} SweepPoint;

/* These give NULL if there is none. */
DeclaredAxis *benchmark_axis(const Bench *bench, const char *name);
const BenchVariant *benchmark_variant(const Bench *bench, const char *name, BenchDevice device);

#endif
