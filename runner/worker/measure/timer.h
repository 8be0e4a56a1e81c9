/* The ways to time one batch of calls. How many batches to time is the stopping rule's business. */
#ifndef RUNNER_WORKER_MEASURE_TIMER_H
#define RUNNER_WORKER_MEASURE_TIMER_H

#include "runner/worker/variant_run.h"

typedef struct {
    BenchCase *c;
    Device *device;
    size_t calls;
    size_t stream;
    bool is_single;     /* one call, straight after a reset or a flush if there is one */
    bool is_warm;       /* it needs no untimed call to leave the caches as it likes them */
    bool skips_enqueue; /* where it would take calls of its own to time the host's part */
} Batch;

/* On the home stream. */
Batch batch_of(BenchCase *c, size_t calls, bool is_single);
/* Takes up the batch's stream, and does there what must come before it: a reset, a flush. */
void batch_begin(const Batch *batch);
/* Blocks the stream in use, for as long as it can take to queue the batch. */
void batch_block_stream(const Batch *batch);
/* Makes the untimed call, if the batch has one. */
void batch_prime(const Batch *batch);
/* Makes `count` of the batch's calls, each followed by its sync. */
void batch_call(const Batch *batch, size_t count);
void batch_use_stream(const Batch *batch, size_t stream);

/* For the whole batch. */
typedef struct {
    double value;
    double enqueue_seconds; /* the host's part, where `value` hides it; else NAN */
    bool stalled;           /* the calls waited for a blocked stream: there is no value */
    const char *failure;    /* another reason for having none, or NULL */
    bool is_unseen;         /* and another: the calls did nothing of the kind that is counted */
} BatchTime;

typedef struct Timer {
    const char *name, *unit;
    /* For a timer that cannot time calls that synchronise: the one that takes over. */
    const struct Timer *fallback;
    const char *probe;      /* the entry of the probe that it reads, or NULL */
    bool times_singly;      /* a batch would cost much, and add no precision */
    bool sees_only_kernels; /* and no copy or memset */
    bool needs_graphs;
    /* Begins the batch, and leaves its stream idle. */
    BatchTime (*time)(const Batch *batch);
} Timer;

/* Ends on the home stream. */
BatchTime batch_time(const Batch *batch, const Timer *timer);

extern const Timer event_timer, graph_timer, host_duration_timer, kernel_duration_timer,
    kernel_cycles_timer;

#endif
