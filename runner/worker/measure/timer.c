#include "runner/worker/measure/timer.h"

#include "common/base/text.h"

static const Timer *const timers[] = {&event_timer, &host_duration_timer, &kernel_duration_timer,
                                      &kernel_cycles_timer};

const Timer *timer_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(timers); i++)
        if (!name || text_equal(name, timers[i]->name))
            return timers[i];
    return NULL;
}

Words timer_names(Arena *arena)
{
    Words names = {0};
    for (size_t i = 0; i < COUNT_OF(timers); i++)
        LIST_PUSH(arena, &names, timers[i]->name);
    return names;
}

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
