/* The sum of what a probe saw of the calls. Neither the gaps between kernels nor the host's waits
 * are in it, so it need not block the stream. Kernels that overlap each count in full. */
#include "runner/worker/measure/timer.h"

#include "common/base/units.h"

#include <math.h>

static BatchTime time_batch(const Batch *batch)
{
    Device *device = batch->device;
    batch_prime(batch);
    device->operations->wait(device, BENCH_SYNC_DEVICE);
    batch->probe->start();
    batch_call(batch, batch->calls);
    device->operations->wait(device, BENCH_SYNC_DEVICE);
    KernelRecords seen = batch->probe->stop();

    double sum = 0;
    for (size_t i = 0; i < seen.count; i++)
        sum += seen.items[i].amount;
    return (BatchTime){sum, NAN, .failure = seen.failure, .is_unseen = !seen.count};
}

const Timer kernel_duration_timer = {"kernel-duration", UNIT_SECONDS, .probe = PROBE_OF_RECORDS,
                                     .time = time_batch};

const Timer kernel_cycles_timer = {
    "kernel-cycles",
    UNIT_CYCLES,
    .probe = PROBE_OF_CYCLES,
    .times_singly = true,
    .caveat = "cycles are counted for kernels only, and not for copies or memsets",
    .time = time_batch};
