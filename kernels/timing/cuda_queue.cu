#include "timing.h"

#include <stdlib.h>

namespace
{

struct Queue {
    int device;
    cudaStream_t stream;
    uint32_t *out;
    uint64_t kernel_nanoseconds;
    cudaEvent_t events[FRAME_KERNELS][2];
};

__device__ uint64_t nanoseconds()
{
    uint64_t now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

__global__ void stay_busy(uint64_t duration, uint32_t *out, unsigned index)
{
    for (uint64_t start = nanoseconds(); nanoseconds() - start < duration;)
        continue;
    out[index] = index + 1;
}

void close_queue(void *opened)
{
    for (auto &pair : static_cast<Queue *>(opened)->events)
        for (cudaEvent_t event : pair)
            if (event)
                cudaEventDestroy(event);
    free(opened);
}

void *open_queue(BenchCase *c)
{
    Queue *queue = static_cast<Queue *>(calloc(1, sizeof *queue));
    if (!queue)
        return nullptr;
    queue->stream = bench_stream(c);
    queue->out = static_cast<uint32_t *>(bench_data(c, "out"));
    queue->kernel_nanoseconds = 1000 * static_cast<uint64_t>(bench_int(c, "kernel_us"));
    bool ok = cudaGetDevice(&queue->device) == cudaSuccess;
    for (auto &pair : queue->events)
        for (cudaEvent_t &event : pair)
            ok = ok && cudaEventCreate(&event) == cudaSuccess;
    if (ok)
        return queue;
    close_queue(queue);
    return nullptr;
}

void launch(void *opened, unsigned index, bool is_timed)
{
    Queue *queue = static_cast<Queue *>(opened);
    if (is_timed)
        cudaEventRecord(queue->events[index][0], queue->stream);
    stay_busy<<<1, 1, 0, queue->stream>>>(queue->kernel_nanoseconds, queue->out, index);
    if (is_timed)
        cudaEventRecord(queue->events[index][1], queue->stream);
}

double await(void *opened, unsigned index)
{
    Queue *queue = static_cast<Queue *>(opened);
    const cudaEvent_t *events = queue->events[index];
    if (index == 0)
        cudaSetDevice(queue->device); /* a new thread would start on the first GPU */
    float milliseconds = 0;
    cudaEventSynchronize(events[1]);
    cudaEventElapsedTime(&milliseconds, events[0], events[1]);
    return 1e-3 * milliseconds;
}

void drain(void *opened)
{
    cudaStreamSynchronize(static_cast<Queue *>(opened)->stream);
}

} // namespace

const QueueOperations cuda_queue = {open_queue, close_queue, launch, await, drain};
