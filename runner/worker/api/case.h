/* What a BenchCase is inside.
 *
 * In a trial, each build has one `common` BenchCase, for the steps that its variants share:
 * prepare, inputs and reference. Each variant then gets its own, which starts as a copy. */
#ifndef RUNNER_WORKER_API_CASE_H
#define RUNNER_WORKER_API_CASE_H

#include "runner/devices/device.h"
#include "runner/devices/probe.h"
#include "runner/worker/api/module.h"
#include "runner/worker/elements/fields.h"
#include "runner/worker/heartbeat.h"

/* What all trials of one worker share. */
typedef struct {
    const Request *request;
    Device *device;
    const Probe *probe;         /* NULL unless the timer needs one */
    const Explainer *explainer; /* NULL until a variant is explained */
    Heartbeat *heartbeat;
    int channel;
    bool is_in_caller; /* in a process that is the user's, and must outlive it */
    Arena *arena;
    Properties libraries;     /* from bench_library, for the environment */
    Attempts attempts;        /* for the present trial */
    const BenchCase *entered; /* last, in that trial */
} Worker;

typedef enum {
    STEP_PREPARE,
    STEP_INPUTS,
    STEP_REFERENCE,
    STEP_SET_UP,
    STEP_COMPILE,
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
    void *memory; /* between its guard bytes */
    unsigned char guard;
    void *pristine;       /* an in-out buffer's first contents, or NULL */
    const void *uploaded; /* the `contents` that it was last given, or NULL if those are in doubt */
    uint64_t checksum;    /* of those, for an input */
    /* The output of the first variant that passed, to compare later ones with. */
    void *baseline;
    BenchCase *baseline_author;
    /* For each field, the mean of the right output's on the timed inputs, or 0. */
    double timed_magnitudes[MOST_FIELDS];
    bool is_role_known; /* of a function's argument */
} Storage;

typedef struct {
    const char *name;
    Layout layout;
    BenchRole role;
    size_t count, bytes;
    bool is_returned;     /* it holds a copy of a function's result */
    bool is_custom;       /* the inputs step has asked for it */
    const void *contents; /* stands for `initial`, and is one for builds that agree in that */
    Storage *storage;
    bool owns_storage;
    /* From buffer_new_copy, as is the baseline; or NULL: */
    void *initial;  /* of an input or in-out buffer */
    void *expected; /* of an output or in-out buffer, from the reference */
    void *borrowed; /* a host copy that the present step asked for */
} Buffer;
typedef LIST(Buffer *) Buffers;

typedef struct {
    Buffer shape;
    const void *memory;
} ReturnedArray;

/* What a function's last checked call returned. */
typedef struct {
    LIST(ReturnedArray) arrays;
    const char *description; /* NULL if they are not to be checked */
} Returns;

/* The description of the first variant that passed, to compare later ones with. */
typedef struct {
    const char *description, *author;
} ResultStandard;

typedef struct {
    unsigned char *bytes;
    size_t count;
} StateCopy;

/* Of a common case: which inputs its buffers hold, and what it takes to make others. */
typedef struct {
    uint64_t number; /* 0 for those that are timed */
    bool keeps_seed; /* a step other than inputs has asked for it, and so it may not change */
    bool may_rewind; /* the case's state, to what it was before the inputs and reference steps */
    StateCopy state_before, state_after; /* around those */
} Draw;

/* What has been seen of a variant. */
typedef struct {
    bool keeps_stream;       /* or has changed it, and so is timed on no other */
    bool is_baseline;        /* for a later variant's outputs */
    Words set_up_inputs;     /* that its set_up asked for */
    bool has_passed;         /* its first check */
    uint64_t right_checksum; /* of its outputs then */
    uint64_t choices;        /* a hash of its attributes then */
    double seconds_per_call;
    bool avoids_graphs;
    bool allows_blocking; /* its calls can wait behind the blocking kernel */
} Observed;

struct BenchCase {
    const SweepPoint *point;
    Worker *worker; /* NULL while the sweep is only being listed */
    Run *scratch;   /* owns all that lasts as long as the trial */
    BenchCase *common;
    BenchCase *first;            /* in a common case: that of the trial's first build */
    const BenchVariant *variant; /* NULL in the common case */
    EntrySet entries;            /* that fail if this case's code does */
    Step step;

    Buffers buffers;
    BenchStep *reset;
    BenchSync sync;
    bool has_own_sync;
    double tolerance;  /* NAN for each type's default */
    BufferMatch match; /* in the common case */
    Draw draw;         /* likewise */
    void *state;
    size_t state_bytes;
    Returns returns;
    Buffers returned;        /* in the common case: for all that its variants have returned */
    ResultStandard standard; /* likewise */

    Case result;
    Explanation *explanation;
    LIST(Metric) metrics;
    bool is_checked;
    Observed observed;
};

static inline bool case_ok(const BenchCase *c)
{
    return c->result.status == STATUS_OK;
}

/* Under a profiler nothing is timed, and nothing of the runner's own should show. */
static inline bool case_is_timed(const BenchCase *c)
{
    return c->worker->request->goal == GOAL_MEASURE;
}

/* NULL for a module's case. */
static inline const BenchFunctionSteps *case_functions(const BenchCase *c)
{
    return c->point->bench->functions;
}

void case_note(BenchCase *c, Note note);
/* If the case has failed, puts this before the reason. */
void case_explain_failure(BenchCase *c, const char *circumstance);
void case_clear_failure(BenchCase *c);
/* Tells the parent that this case's code is about to run. */
void case_enter(BenchCase *c, Step step);
/* Tells the parent what is being tried, until the next call. False if that is ruled out. */
bool case_attempt(BenchCase *c, Attempt attempt);
/* For a mistake in the use of bench.h, after which the step cannot be trusted to go on. */
_Noreturn void case_misuse(BenchCase *c, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
