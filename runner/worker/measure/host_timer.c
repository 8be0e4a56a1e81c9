/* The host's clock, from the first call until the device has finished the last. */
#include "runner/worker/measure/timer.h"

#include "common/base/units.h"

#include <math.h>

static BatchTime time_batch(const Batch *batch)
{
    Device *device = batch->device;
    BenchSync sync = batch->c->sync;
    batch_begin(batch);
    batch_prime(batch);
    device->operations->wait(device, BENCH_SYNC_DEVICE);
    double start = clock_seconds();
    batch_call(batch, batch->calls);
    if (sync == BENCH_SYNC_NONE || sync == BENCH_SYNC_SELF)
        device->operations->wait(device, BENCH_SYNC_STREAM);
    return (BatchTime){clock_seconds() - start, .enqueue_seconds = NAN};
}

const Timer host_duration_timer = {TIMER_HOST, UNIT_SECONDS, .time = time_batch};
