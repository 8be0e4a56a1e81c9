/* The device's own clock, around a batch that is queued whole before any of it may start. The calls
 * then run back to back, however slowly the host issued them. */
#include "runner/worker/measure/timer.h"

#include "common/base/units.h"

#include <math.h>

static BatchTime time_batch(const Batch *batch)
{
    Device *device = batch->device;
    const DeviceOperations *operations = device->operations;
    batch_begin(batch);
    batch_block_stream(batch);
    batch_prime(batch);
    operations->mark(device, MARK_START);
    double start = clock_seconds();
    batch_call(batch, batch->calls);
    double enqueue_seconds = clock_seconds() - start;
    operations->mark(device, MARK_STOP);
    if (!operations->release_stream(device))
        return (BatchTime){.stalled = true};
    return (BatchTime){operations->seconds_between_marks(device),
                       .enqueue_seconds =
                           device->capabilities.queues_from_host ? enqueue_seconds : NAN};
}

const Timer event_timer = {"event", UNIT_SECONDS, .fallback = &host_duration_timer,
                           .time = time_batch};
