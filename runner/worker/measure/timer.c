#include "runner/worker/measure/timer.h"

void batch_call(const Batch *batch, size_t count)
{
    const DeviceOperations *operations = batch->device->operations;
    bool waits = batch->sync == BENCH_SYNC_STREAM || batch->sync == BENCH_SYNC_DEVICE;
    while (count--) {
        operations->submit(batch->device, batch->run, batch->c);
        if (waits)
            operations->wait(batch->device, batch->sync);
    }
}

void batch_prime(const Batch *batch)
{
    if (batch->is_primed)
        batch_call(batch, 1);
}
