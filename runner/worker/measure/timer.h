/* The ways to time one batch of calls. How many batches to time is the stopping rule's business. */
#ifndef RUNNER_WORKER_MEASURE_TIMER_H
#define RUNNER_WORKER_MEASURE_TIMER_H

#include "runner/devices/device.h"
#include "runner/devices/probe.h"

typedef struct {
    Device *device;
    const Probe *probe; /* if the timer needs one */
    BenchStep *run;
    BenchCase *c;
    BenchSync sync; /* after each call */
    size_t calls;
    bool is_primed; /* one untimed call comes first, to leave the caches as it likes them */
    double expected_seconds; /* for all of it, roughly */
} Batch;

/* Makes `count` of the batch's calls, each followed by its sync. */
void batch_call(const Batch *batch, size_t count);

/* Makes the untimed call, if the batch has one. */
void batch_prime(const Batch *batch);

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
    /* Leaves the stream idle. */
    BatchTime (*time)(const Batch *batch);
} Timer;

extern const Timer event_timer, host_duration_timer, kernel_duration_timer, kernel_cycles_timer;

#endif
