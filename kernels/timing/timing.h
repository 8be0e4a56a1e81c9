/* What the host and CUDA halves of `timing` share: a queue that can time its kernels. */
#ifndef TIMING_H
#define TIMING_H

#include <bench.h>

#include <semaphore.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { FRAME_KERNELS = 64 };

/* Kernel `index` of a frame is busy for `kernel_us`, and then sets out[index] to index + 1. */
typedef struct {
    /* NULL if it fails. */
    void *(*open)(BenchCase *c);
    void (*close)(void *queue);
    /* Queues a kernel, between two events if it is timed. */
    void (*launch)(void *queue, unsigned index, bool is_timed);
    /* Waits for the oldest timed kernel, and gives its seconds. Another thread may call it. */
    double (*await)(void *queue, unsigned index);
    /* Waits for a frame whose kernels were not timed. */
    void (*drain)(void *queue);
} QueueOperations;

extern const QueueOperations host_queue, cuda_queue;

/* A signal does not end the wait. */
static inline void semaphore_take(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue;
}

#ifdef __cplusplus
}
#endif

#endif
