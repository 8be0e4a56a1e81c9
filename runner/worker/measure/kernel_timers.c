/* The sum of what a probe saw of the calls. Neither the gaps between kernels nor the host's waits
 * are in it, so it need not block the stream. Kernels that overlap each count in full. */
#include "runner/worker/measure/timer.h"

#include "common/base/units.h"

#include <math.h>

static BatchTime add_up(const Batch *batch, double amount(const KernelRecord *))
{
    Device *device = batch->device;
    const Probe *probe = batch->c->worker->probe;
    batch_begin(batch);
    batch_prime(batch);
    device->operations->wait(device, BENCH_SYNC_DEVICE);
    probe->start();
    batch_call(batch, batch->calls);
    device->operations->wait(device, BENCH_SYNC_DEVICE);
    KernelRecords seen = probe->stop();

    double sum = 0;
    for (size_t i = 0; i < seen.count; i++)
        sum += amount(&seen.items[i]);
    return (BatchTime){sum, NAN, .failure = seen.failure, .is_unseen = !seen.count};
}

static double record_cycles(const KernelRecord *record)
{
    return record->cycles;
}

static BatchTime time_durations(const Batch *batch)
{
    return add_up(batch, record_seconds);
}

static BatchTime time_cycles(const Batch *batch)
{
    return add_up(batch, record_cycles);
}

const Timer kernel_duration_timer = {"kernel-duration", UNIT_SECONDS, .probe = PROBE_OF_RECORDS,
                                     .time = time_durations};

const Timer kernel_cycles_timer = {"kernel-cycles",           UNIT_CYCLES,
                                   .probe = PROBE_OF_CYCLES,  .times_singly = true,
                                   .sees_only_kernels = true, .time = time_cycles};
