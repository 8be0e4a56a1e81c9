#include "runner/worker/measure/streams.h"

#include "common/base/units.h"
#include "runner/worker/check/storage.h"

#include <math.h>

/* The first wait for an idle device takes longer than the next, and the more so after a long batch.
 * Only a wait that is longer by this time, and by this share of the batch, shows work. */
static const double STRAY_SECONDS = 20e-6, STRAY_SHARE = 0.01;
/* For work that is not held back to start, and to write something. */
static const double LEAST_PAUSE_SECONDS = 100e-6, LONGEST_PAUSE_SECONDS = 5e-3;
/* Less than the emptiest launch. */
static const double NO_WORK_SECONDS = 1e-6;
/* The host or the GPU may be held up in any one try. */
static const double PATIENCE_SECONDS[] = {1e-3, 3e-3, 12e-3};
enum { TRIES = 5 };

static bool is_writable(const Buffer *buffer)
{
    return buffer->role != BENCH_INPUT;
}

void streams_pause(const Batch *batch)
{
    double end = clock_seconds() + LEAST_PAUSE_SECONDS +
                 fmin(batch->c->observed.seconds_per_call, LONGEST_PAUSE_SECONDS);
    while (clock_seconds() < end)
        continue;
}

/* The second checksum is queued ahead of the call, so only work that jumps the queue can alter it.
 */
Blocking streams_try_blocking(const Batch *batch)
{
    BenchCase *c = batch->c;
    Device *device = batch->device;
    storage_fill(c, BENCH_POISON);
    batch_begin(batch);
    uint64_t untouched = storage_checksum(c, is_writable);
    batch_block_stream(batch);
    storage_add_to_checksum(c, is_writable);
    batch_call(batch, 1);
    streams_pause(batch);
    bool was_held = device->operations->release_stream(device);
    bool is_untouched = device->operations->take_checksum(device) == untouched;
    device->operations->wait(device, BENCH_SYNC_DEVICE);
    case_settle(c);
    return !was_held ? STALLED : is_untouched ? HELD : ESCAPED;
}

static double seconds_to_drain(Device *device)
{
    double start = clock_seconds();
    device->operations->wait(device, BENCH_SYNC_DEVICE);
    return clock_seconds() - start;
}

bool streams_leaves_work_behind(const Batch *batch, const Timer *timer)
{
    Device *device = batch->device;
    for (int try = 0; try < TRIES; try++) {
        batch_begin(batch);
        double start = clock_seconds();
        batch_call(batch, batch->calls);
        if (timer != &host_duration_timer) /* a mark also awaits the default stream */
            device->operations->mark(device, MARK_STOP);
        device->operations->wait(device, BENCH_SYNC_STREAM);
        double allowed = STRAY_SECONDS + STRAY_SHARE * (clock_seconds() - start);
        double first = seconds_to_drain(device), again = seconds_to_drain(device);
        case_settle(batch->c);
        if (first - again < allowed)
            return false;
    }
    return true;
}

/* What a blocked stream sees of calls that are made on another. */
typedef struct {
    bool were_held; /* as work on the legacy default stream is, by every other */
    double seconds; /* of work that went to the blocked stream itself */
} Witnessed;

/* Unlike a capture, this makes no call of the variant's fail. */
static Witnessed witness(const Batch *batch, size_t stream, size_t calls, double patience_seconds)
{
    Device *device = batch->device;
    const DeviceOperations *operations = device->operations;
    batch_begin(batch);
    operations->use_stream(device, stream);
    operations->block_stream(device, patience_seconds +
                                         2 * (double)calls * batch->c->observed.seconds_per_call);
    operations->mark(device, MARK_START);
    operations->use_stream(device, batch->stream);
    batch_call(batch, calls);
    operations->mark(device, MARK_STOP); /* which awaits the default stream */
    operations->wait(device, BENCH_SYNC_STREAM);
    operations->use_stream(device, stream);
    operations->mark(device, MARK_STOP);
    bool were_held = !operations->release_stream(device);
    operations->wait(device, BENCH_SYNC_DEVICE);
    operations->use_stream(device, HOME_STREAM);
    case_settle(batch->c);
    return (Witnessed){were_held, operations->seconds_between_marks(device)};
}

bool streams_uses_default(const Batch *batch)
{
    for (size_t try = 0; try < COUNT_OF(PATIENCE_SECONDS); try++)
        if (!witness(batch, HOME_STREAM + 1, batch->calls, PATIENCE_SECONDS[try]).were_held)
            return false;
    return true;
}

static bool leaves_home_idle(const Batch *batch)
{
    Batch elsewhere = *batch;
    elsewhere.stream = HOME_STREAM + 1;
    for (size_t try = 0; try < COUNT_OF(PATIENCE_SECONDS); try++) {
        Witnessed idle = witness(&elsewhere, HOME_STREAM, 0, PATIENCE_SECONDS[try]);
        Witnessed busy = witness(&elsewhere, HOME_STREAM, batch->calls, PATIENCE_SECONDS[try]);
        if (!busy.were_held && busy.seconds < idle.seconds + (double)batch->calls * NO_WORK_SECONDS)
            return true;
    }
    return false;
}

bool streams_follows(const Batch *batch)
{
    bool follows = !batch->c->observed.keeps_stream && case_attempt(batch->c, ATTEMPT_STREAMS) &&
                   leaves_home_idle(batch);
    case_attempt(batch->c, ATTEMPT_NONE);
    return follows;
}
