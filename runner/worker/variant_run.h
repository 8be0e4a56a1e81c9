/* What a BenchCase is inside, and how a module's steps are called on it.
 *
 * In a trial, each build has one `common` BenchCase, for the steps that its variants share:
 * prepare, inputs and reference. Each entry then gets one for its variant, which starts as a copy.
 */
#ifndef RUNNER_WORKER_VARIANT_RUN_H
#define RUNNER_WORKER_VARIANT_RUN_H

#include "runner/devices/device.h"
#include "runner/devices/probe.h"
#include "runner/worker/heartbeat.h"
#include "runner/worker/plan/points.h"

/* What all trials of one worker share. */
typedef struct {
    const Request *request;
    Device *device;
    const Probe *probe; /* NULL unless the request needs one */
    Heartbeat *heartbeat;
    Arena *arena;
    Properties libraries; /* from bench_library, for the environment */
} Worker;

typedef enum {
    STEP_PREPARE,
    STEP_INPUTS,
    STEP_REFERENCE,
    STEP_SET_UP,
    STEP_RUN,
    STEP_CHECK,
    STEP_TEAR_DOWN,
} Step;

typedef struct {
    const char *name, *unit;
    Better better;
    double value;
    bool is_fresh; /* set since the last sample was taken */
} Metric;

/* What a later build's case knows of the first build's. */
typedef struct {
    bool is_comparable; /* their outputs should agree */
    double tolerance;   /* the first build's */
} BufferMatch;

typedef struct Buffer Buffer;
typedef LIST(BenchCase *) VariantRuns;

struct BenchCase {
    const SweepPoint *point;
    Worker *worker; /* NULL while the sweep is only being listed */
    Run *scratch;   /* owns all that lasts as long as the trial */
    BenchCase *common;
    const BenchVariant *variant; /* NULL in the common case */
    EntrySet entries;            /* that fail if this case's code does */
    Step step;

    LIST(Buffer *) buffers;
    BenchSync sync;
    bool has_own_sync;
    double tolerance;  /* NAN for each type's default */
    BufferMatch match; /* in the common case */
    void *state;
    size_t state_bytes;

    Case result;
    LIST(Metric) metrics;
    bool is_checked;
};

static inline bool case_ok(const BenchCase *c)
{
    return c->result.status == STATUS_OK;
}

/* A variant that has all that the common steps have recorded so far. */
BenchCase *variant_run_new(BenchCase *common, const Case *entry, EntrySet bit);

/* Tells the parent that this case's code is about to run. */
void case_enter(BenchCase *c, Step step);
/* After a wait: ends the worker if the device has faulted, and fails `c` if a launch was refused.
 */
void case_settle(BenchCase *c);
/* Enters, calls `function` on this thread unless it is NULL, waits for the device, and settles. */
void case_call(BenchCase *c, Step step, BenchStep *function);

/* For a mistake in the use of bench.h, after which the step cannot be trusted to go on. */
_Noreturn void case_misuse(BenchCase *c, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
