#include "runner/worker/measure/timer.h"

/* Beside a call this long a cold cache is nothing, and not worth an untimed call. */
static const double LONG_CALL_SECONDS = 0.1;
/* Long enough that a busy host is not mistaken for a call that waits for the device. */
static const double BLOCKING_PATIENCE_SECONDS = 0.25;

Batch batch_of(BenchCase *c, size_t calls, bool is_single)
{
    return (Batch){c,
                   c->worker->device,
                   calls,
                   HOME_STREAM,
                   .is_single = is_single,
                   .is_warm = is_single || c->observed.seconds_per_call >= LONG_CALL_SECONDS};
}

void batch_use_stream(const Batch *batch, size_t stream)
{
    if (batch->device->capabilities.has_other_streams)
        batch->device->operations->use_stream(batch->device, stream);
}

void batch_begin(const Batch *batch)
{
    BenchCase *c = batch->c;
    Device *device = batch->device;
    case_enter(c, STEP_RUN);
    batch_use_stream(batch, batch->stream);
    if (device->operations->unpin_cache)
        device->operations->unpin_cache(device);
    if (c->reset)
        device->operations->submit(device, c->reset, c);
    if (c->worker->request->cold)
        device->operations->flush_cache(device);
    if (batch->is_single)
        device->operations->wait(device, BENCH_SYNC_STREAM);
}

void batch_block_stream(const Batch *batch)
{
    double expected_seconds = batch->c->observed.seconds_per_call * (double)(batch->calls + 1);
    batch->device->operations->block_stream(batch->device,
                                            BLOCKING_PATIENCE_SECONDS + 2 * expected_seconds);
}

void batch_call(const Batch *batch, size_t count)
{
    case_queue_calls(batch->c, count, batch->c->sync);
}

void batch_prime(const Batch *batch)
{
    if (!batch->is_warm)
        batch_call(batch, 1);
}

BatchTime batch_time(const Batch *batch, const Timer *timer)
{
    BatchTime time = timer->time(batch);
    batch_use_stream(batch, HOME_STREAM);
    return time;
}
