/* A case's buffers, on the device and on the host, and their sharing between builds. */
#ifndef RUNNER_WORKER_CHECK_BUFFERS_H
#define RUNNER_WORKER_CHECK_BUFFERS_H

#include "common/base/digest.h"
#include "runner/worker/variant_run.h"

enum { MOST_BUFFERS = 256, LONGEST_BUFFER_NAME = 63 };

/* The device's side of a buffer. Builds whose buffers agree in all respects share one. */
typedef struct {
    void *memory;
    void *pristine;    /* an in-out buffer's first contents, once bench_restore has needed them */
    bool holds_inputs; /* so an input need not be uploaded again */
    /* The output of the first variant that passed, for later ones to be held against. */
    void *baseline;
    BenchCase *baseline_author;
} Storage;

struct Buffer {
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
};

bool buffer_is_written(const Buffer *buffer);
/* Of its name, type, role and count. */
Digest buffer_shape(const Buffer *buffer);
/* Host memory of the buffer's size. If there is none, the worker ends. */
void *buffer_host_memory(BenchCase *c, const Buffer *buffer);

/* Gives the buffers that `common` has declared their memory and first contents, and runs its inputs
 * and reference steps. Skips it if they do not fit. `first` is the common case of the trial's first
 * build, to share with; it may be `common` itself. */
void buffers_create(BenchCase *common, const BenchCase *first);
void buffers_release(BenchCase *common);

/* Restores the inputs, and with `poison` fills the other buffers with BENCH_POISON. */
void buffers_refresh(BenchCase *c, bool poison);
/* Frees what a step borrowed. */
void buffers_end_step(BenchCase *c);

#endif
