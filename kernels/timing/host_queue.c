/* On the host, a thread plays the GPU, and a reading of the clock is an event. */
#include "timing.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
    uint32_t *out;
    double kernel_seconds;
    struct {
        bool is_timed;
        double seconds;
    } kernels[FRAME_KERNELS];
    bool is_closing;
    pthread_t thread;
    sem_t queued, done; /* `done` is posted for each timed kernel, and for a frame's last */
} Queue;

static double now_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void *serve(void *argument)
{
    Queue *queue = argument;
    for (unsigned i = 0;; i = (i + 1) % FRAME_KERNELS) {
        semaphore_take(&queue->queued);
        if (queue->is_closing)
            return NULL;
        double start = now_seconds(), elapsed = 0;
        while (elapsed < queue->kernel_seconds)
            elapsed = now_seconds() - start;
        queue->out[i] = i + 1;
        queue->kernels[i].seconds = elapsed;
        if (queue->kernels[i].is_timed || i == FRAME_KERNELS - 1)
            sem_post(&queue->done);
    }
}

static void *open_queue(BenchCase *c)
{
    Queue *queue = calloc(1, sizeof *queue);
    if (!queue)
        return NULL;
    queue->out = bench_data(c, "out");
    queue->kernel_seconds = 1e-6 * bench_real(c, "kernel_us");
    sem_init(&queue->queued, 0, 0);
    sem_init(&queue->done, 0, 0);
    if (pthread_create(&queue->thread, NULL, serve, queue) == 0)
        return queue;
    free(queue);
    return NULL;
}

static void close_queue(void *opened)
{
    Queue *queue = opened;
    queue->is_closing = true;
    sem_post(&queue->queued);
    pthread_join(queue->thread, NULL);
    free(queue);
}

static void launch(void *opened, unsigned index, bool is_timed)
{
    Queue *queue = opened;
    queue->kernels[index].is_timed = is_timed;
    sem_post(&queue->queued);
}

static void drain(void *opened)
{
    semaphore_take(&((Queue *)opened)->done);
}

static double await(void *opened, unsigned index)
{
    Queue *queue = opened;
    semaphore_take(&queue->done);
    return queue->kernels[index].seconds;
}

const QueueOperations host_queue = {open_queue, close_queue, launch, await, drain};
