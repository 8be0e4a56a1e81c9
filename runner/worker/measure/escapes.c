#include "runner/worker/measure/escapes.h"

#include "common/base/units.h"
#include "runner/worker/check/checking.h"
#include "runner/worker/check/returns.h"
#include "runner/worker/check/storage.h"

#include <math.h>

/* From the first launch until a wait has ended, a call takes no more than the host's time and the
 * device's together: but for this factor, and the wait's own cost. */
static const double MOST_RATIO = 1.2, WAIT_SECONDS = 20e-6;
enum { TRIES = 3 };

/* One call behind the blocking kernel. While that holds, the inputs are all zeros. */
static BatchTime call_with_late_inputs(const Batch *batch)
{
    BenchCase *c = batch->c;
    Device *device = batch->device;
    case_enter(c, STEP_RUN);
    storage_upload(c);
    storage_fill(c, BENCH_POISON);
    returns_fill_free_memory(c, BENCH_POISON);
    LIST_EACH (buffer, &c->buffers)
        if (buffer_is_read(*buffer))
            device->operations->fill(device, (*buffer)->storage->memory, 0, (*buffer)->bytes);
    device->operations->wait(device, BENCH_SYNC_STREAM);
    batch_block_stream(batch);
    LIST_EACH (buffer, &c->buffers)
        if (buffer_is_read(*buffer))
            device->operations->copy(device, (*buffer)->storage->memory, (*buffer)->initial,
                                     (*buffer)->bytes);
    if (c->reset) /* which may pass them on to copies of its own */
        device->operations->submit(device, c->reset, c);
    device->operations->mark(device, MARK_START);
    double start = clock_seconds();
    batch_call(batch, 1);
    double enqueue_seconds = clock_seconds() - start;
    device->operations->mark(device, MARK_STOP);
    streams_pause(batch);
    bool was_held = device->operations->release_stream(device);
    device->operations->wait(device, BENCH_SYNC_DEVICE);
    case_settle(c);
    return (BatchTime){device->operations->seconds_between_marks(device), enqueue_seconds,
                       .stalled = !was_held};
}

/* If its results are wrong for another reason, the checks after timing will say so. */
static bool has_read_too_early(BenchCase *c)
{
    returns_collect(c);
    if (case_ok(c) && !checking_outputs_recur(c))
        checking_judge(c, false);
    bool is_wrong = !case_ok(c);
    case_clear_failure(c);
    return is_wrong;
}

static bool takes_longer_than(const Batch *batch, BatchTime seen)
{
    double most = MOST_RATIO * (seen.value + seen.enqueue_seconds) + WAIT_SECONDS;
    double wall = batch->c->observed.seconds_per_call;
    Batch one = batch_of(batch->c, 1, true);
    for (int try = 0; try < TRIES && wall > most; try++)
        wall = fmin(wall, batch_time(&one, &host_duration_timer).value);
    return wall > most;
}

Blocking escapes_try_blocking(const Batch *batch)
{
    BenchCase *c = batch->c;
    BatchTime one = call_with_late_inputs(batch);
    if (has_read_too_early(c) || one.stalled)
        return one.stalled ? STALLED : ESCAPED;
    if (takes_longer_than(batch, one) || streams_leaves_work_behind(batch, &event_timer))
        return ESCAPED;

    Batch none = batch_of(c, 0, true);
    BatchTime idle = batch_time(&none, &event_timer), busy = batch_time(batch, &event_timer);
    case_settle(c);
    if (busy.stalled || busy.value - idle.value < (double)batch->calls * EMPTY_CALL_SECONDS)
        return busy.stalled ? STALLED : ESCAPED;
    c->observed.seconds_per_call = busy.value / (double)batch->calls;
    return HELD;
}
