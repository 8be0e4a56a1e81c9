#include "common/system/parallel.h"

#include "common/base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    ParallelWork *work;
    void *context;
    size_t count;
    atomic_size_t next;
} Queue;

size_t parallel_count_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

static void *work_through(void *argument)
{
    Queue *queue = argument;
    for (size_t index; (index = atomic_fetch_add(&queue->next, 1)) < queue->count;)
        queue->work(queue->context, index);
    return NULL;
}

void parallel_for(size_t count, size_t threads, ParallelWork *work, void *context)
{
    Queue queue = {work, context, count, 0};
    pthread_t *helpers = memory_new(threads, sizeof *helpers);
    size_t started = 0;
    while (started + 1 < threads && started + 1 < count &&
           pthread_create(&helpers[started], NULL, work_through, &queue) == 0)
        started++;
    work_through(&queue);
    while (started)
        pthread_join(helpers[--started], NULL);
    free(helpers);
}
