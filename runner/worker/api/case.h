/* What a BenchCase is inside.
 *
 * In a trial, each build has one `common` BenchCase, for the steps that its variants share:
 * prepare, inputs and reference. Each variant then gets its own, which starts as a copy. */
#ifndef RUNNER_WORKER_API_CASE_H
#define RUNNER_WORKER_API_CASE_H

#include "runner/devices/device.h"
#include "runner/devices/probe.h"
#include "runner/worker/api/module.h"
#include "runner/worker/heartbeat.h"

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

/* The device's side of a buffer. Builds whose buffers agree in all respects share one. */
typedef struct {
    void *memory;
    void *pristine;    /* an in-out buffer's first contents, once bench_restore has needed them */
    bool holds_inputs; /* so an input need not be uploaded again */
    /* The output of the first variant that passed, for later ones to be held against. */
    void *baseline;
    BenchCase *baseline_author;
} Storage;

typedef struct {
    const char *name;
    BenchType type;
    BenchRole role;
    size_t count, bytes;
    Storage *storage;
    bool owns_storage;
    /* On the host, or NULL: */
    void *initial;  /* of an input or in-out buffer */
    void *expected; /* of an output or in-out buffer, from the reference */
    void *borrowed; /* a copy that the present step asked for */
} Buffer;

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

void case_note(BenchCase *c, Note note);
/* Tells the parent that this case's code is about to run. */
void case_enter(BenchCase *c, Step step);
/* For a mistake in the use of bench.h, after which the step cannot be trusted to go on. */
_Noreturn void case_misuse(BenchCase *c, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
