#include "runner/worker/measure/rounds.h"

#include "common/base/random.h"
#include "common/base/units.h"
#include "runner/worker/check/buffers.h"
#include "runner/worker/measure/stopping.h"
#include "runner/worker/measure/timers.h"

#include <math.h>

static const double WARM_UP_SECONDS = 0.005; /* for each variant */
/* A batch should dwarf the timer's own cost of a few microseconds, yet leave rounds short. */
static const double SHORTEST_BATCH_SECONDS = 400e-6, LONGEST_BATCH_SECONDS = 0.01;
/* The host's clock adds some 10 µs to a batch that it must wait for only at the end. */
static const double SHORTEST_HOST_BATCH_SECONDS = 1.5e-3;
/* Beside a call this long a cold cache is nothing, and not worth an untimed call. */
static const double LONG_CALL_SECONDS = 0.1;
static const double STRAY_SECONDS = 20e-6, EMPTY_CALL_SECONDS = 0.25e-6;
enum { STRAY_TRIES = 5 };
/* Between policies, the last call's wait is common to both, and must not be most of the batch. */
enum { FEWEST_CALLS_BETWEEN_POLICIES = 16 };

typedef struct {
    Arena *arena;
    Worker *worker;
    const Timer *timer;
    VariantRuns running; /* those still in the running */
    double *seconds_per_call;
    Numbers *times;
    size_t calls;
    bool is_single; /* each call is timed alone, after a reset or a flush */
    Notes notes;
} RoundLoop;

static Batch ready_batch(const RoundLoop *loop, size_t index, size_t calls)
{
    BenchCase *c = loop->running.items[index];
    Device *device = loop->worker->device;
    case_enter(c, STEP_RUN);
    if (c->variant->reset)
        device->operations->submit(device, c->variant->reset, c);
    if (loop->worker->request->cold)
        device->operations->flush_cache(device);
    if (loop->is_single)
        device->operations->wait(device, BENCH_SYNC_STREAM);
    return (Batch){.device = device,
                   .probe = loop->worker->probe,
                   .run = c->variant->run,
                   .c = c,
                   .sync = c->sync,
                   .calls = calls,
                   .is_primed =
                       !loop->is_single && loop->seconds_per_call[index] < LONG_CALL_SECONDS,
                   .expected_seconds = loop->seconds_per_call[index] * (double)(calls + 1)};
}

/* Never on a blocked stream: a kernel's first launch loads it, and that waits for the device. */
static void warm_up(RoundLoop *loop, size_t index)
{
    double end = clock_seconds() + WARM_UP_SECONDS, fastest = INFINITY;
    size_t calls = 1;
    do {
        Batch batch = ready_batch(loop, index, calls);
        batch.is_primed = false;
        double seconds = host_duration_timer.time(&batch).value;
        case_settle(batch.c);
        fastest = fmin(fastest, seconds / (double)calls);
        if (!loop->is_single && seconds < WARM_UP_SECONDS / 4 &&
            calls < batch.device->largest_batch)
            calls *= 2;
    } while (clock_seconds() < end && case_ok(loop->running.items[index]));
    loop->seconds_per_call[index] = fastest;
}

/* A variant that waits for its stream by itself does what the runner would do for it. */
static BenchSync wait_of(const BenchCase *c)
{
    return c->sync == BENCH_SYNC_SELF ? BENCH_SYNC_STREAM : c->sync;
}

/* A power of two, so that separate runs of one case mostly agree on it. */
static size_t choose_calls(const RoundLoop *loop)
{
    if (loop->is_single || loop->timer->times_singly)
        return 1;
    double fastest = INFINITY, slowest = 0, shortest = SHORTEST_BATCH_SECONDS;
    size_t calls = 1;
    for (size_t i = 0; i < loop->running.count; i++) {
        fastest = fmin(fastest, loop->seconds_per_call[i]);
        slowest = fmax(slowest, loop->seconds_per_call[i]);
        if (wait_of(loop->running.items[i]) != wait_of(loop->running.items[0]))
            calls = FEWEST_CALLS_BETWEEN_POLICIES;
        if (loop->timer == &host_duration_timer && loop->running.items[i]->sync == BENCH_SYNC_NONE)
            shortest = SHORTEST_HOST_BATCH_SECONDS;
    }
    while (calls < loop->worker->device->largest_batch && (double)calls * fastest < shortest &&
           2 * (double)calls * slowest <= LONGEST_BATCH_SECONDS)
        calls *= 2;
    return calls;
}

/* Seven digits are more than any timer resolves, and halve the size of the database. */
static double per_call(double total, size_t calls)
{
    double value = total / (double)calls;
    double scale = value > 0 ? pow(10, 6 - floor(log10(value))) : 1;
    return round(value * scale) / scale;
}

static void add_sample(BenchCase *c, const char *metric, const char *unit, double value,
                       int32_t round)
{
    Series *series = case_series(c->scratch, &c->result, metric, unit);
    LIST_PUSH(c->scratch->arena, &series->samples, (Sample){value, 0, round});
}

static void add_metric_sample(BenchCase *c, const Metric *metric, int32_t round)
{
    add_sample(c, metric->name, metric->unit, metric->value, round);
    case_find_series(&c->result, metric->name)->better = metric->better;
}

/* False if the rounds must start over: without this variant, or with another timer. */
static bool time_variant(RoundLoop *loop, size_t index, int32_t round)
{
    BenchCase *c = loop->running.items[index];
    LIST_EACH (metric, &c->metrics)
        metric->is_fresh = false;
    Batch batch = ready_batch(loop, index, loop->calls);
    BatchTime reading = loop->timer->time(&batch);
    case_settle(c);
    if (reading.stalled) {
        loop->timer = loop->timer->fallback;
        LIST_PUSH(loop->arena, &loop->notes, (Note){NOTE_TIMER_STALLED, .name = c->variant->name});
    }
    if (reading.failure)
        bench_fail(c, "%s", reading.failure);
    else if (reading.is_unseen)
        bench_skip(c, "it does nothing that --timing %s counts", loop->timer->name);
    if (reading.stalled || !case_ok(c))
        return false;

    double value = per_call(reading.value, batch.calls);
    LIST_PUSH(loop->arena, &loop->times[index], value);
    add_sample(c, METRIC_TIME, loop->timer->unit, value, round);
    if (!isnan(reading.enqueue_seconds))
        add_sample(c, METRIC_ENQUEUE, UNIT_SECONDS, per_call(reading.enqueue_seconds, batch.calls),
                   round);
    LIST_EACH (metric, &c->metrics)
        if (metric->is_fresh)
            add_metric_sample(c, metric, round);
    return true;
}

static void note_disturbances(RoundLoop *loop)
{
    Device *device = loop->worker->device;
    NoteKind found[DEVICE_MOST_DISTURBANCES];
    if (device->operations->find_disturbances)
        for (size_t i = device->operations->find_disturbances(device, found); i-- > 0;)
            notes_add_once(loop->arena, &loop->notes, (Note){.kind = found[i]});
}

static bool time_rounds(RoundLoop *loop, Random *random)
{
    const Request *request = loop->worker->request;
    size_t count = loop->running.count, order[MOST_ENTRIES];
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    double start = clock_seconds();
    size_t goal = request->rounds ? request->rounds : FIRST_LOOK;
    for (size_t round = 0; round < goal;) {
        random_shuffle(random, order, count);
        for (size_t turn = 0; turn < count; turn++)
            if (!time_variant(loop, order[turn], (int32_t)round))
                return false;
        round++;
        if (!request->rounds &&
            stopping_is_late(round, clock_seconds() - start, request->max_seconds))
            goal = round;
        else if (!request->rounds && round == goal)
            goal = stopping_next_look(loop->times, count, request->threshold);
        if (round == goal || round == FIRST_LOOK)
            note_disturbances(loop);
    }
    return true;
}

/* Takes in those that are ok, with nothing recorded yet. */
static void start_over(RoundLoop *loop, const VariantRuns *variants)
{
    loop->running = (VariantRuns){0};
    loop->is_single = loop->worker->request->cold;
    LIST_EACH (each, variants) {
        BenchCase *c = *each;
        c->result.series.count = 0;
        if (!case_ok(c))
            continue;
        LIST_PUSH(loop->arena, &loop->running, c);
        loop->is_single |= c->variant->reset != NULL;
        if (c->sync != BENCH_SYNC_NONE && loop->timer->fallback) {
            loop->timer = loop->timer->fallback;
            if (loop->worker->request->timer)
                LIST_PUSH(loop->arena, &loop->notes, (Note){.kind = NOTE_TIMER_REPLACED});
        }
        case_enter(c, STEP_RUN);
        buffers_refresh(c, false);
    }
    loop->times = arena_array(loop->arena, loop->running.count, sizeof(Numbers));
    loop->seconds_per_call = arena_array(loop->arena, loop->running.count, sizeof(double));
}

static double seconds_to_drain(Device *device)
{
    double start = clock_seconds();
    device->operations->wait(device, BENCH_SYNC_DEVICE);
    return clock_seconds() - start;
}

/* Whether the device is still busy when the stream is idle. The host may be held up in one try. */
static bool leaves_work_behind(const RoundLoop *loop, size_t index)
{
    for (int tries = 0; tries < STRAY_TRIES; tries++) {
        Batch batch = ready_batch(loop, index, loop->calls);
        batch_call(&batch, batch.calls);
        if (loop->timer != &host_duration_timer) /* a mark also awaits the default stream */
            batch.device->operations->mark(batch.device, MARK_STOP);
        batch.device->operations->wait(batch.device, BENCH_SYNC_STREAM);
        double first = seconds_to_drain(batch.device), again = seconds_to_drain(batch.device);
        case_settle(batch.c);
        if (first - again < STRAY_SECONDS)
            return false;
    }
    return true;
}

/* Strays so short that they end as fast as they are queued show in another way: the checked outputs
 * were written, yet the stream spent less time on a call than the emptiest kernel takes. */
static bool bypasses_stream(const RoundLoop *loop, size_t index)
{
    const BenchCase *c = loop->running.items[index];
    Numbers *times = &loop->times[index];
    sort_numbers(times->items, times->count);
    return c->result.on_gpu && c->is_checked && loop->timer == &event_timer &&
           quantile(times->items, times->count, 0.5) < EMPTY_CALL_SECONDS;
}

static void fail_stray(BenchCase *c)
{
    bench_fail(c, "its work is not on bench_stream, and so escapes the timer: queue it there, or "
                  "make that stream wait for it with an event");
}

static bool warm_up_all(RoundLoop *loop)
{
    for (size_t i = 0; i < loop->running.count; i++) {
        warm_up(loop, i);
        if (!case_ok(loop->running.items[i]))
            return false;
    }
    loop->calls = choose_calls(loop);
    for (size_t i = 0; i < loop->running.count; i++) {
        if (loop->worker->device->capabilities.has_other_streams && leaves_work_behind(loop, i))
            fail_stray(loop->running.items[i]);
        if (!case_ok(loop->running.items[i]))
            return false;
    }
    return true;
}

static void finish(const RoundLoop *loop, BenchCase *c)
{
    c->result.timer = loop->timer->name;
    bench_attribute(c, ATTRIBUTE_BATCH, "%zu", loop->calls);
    if (loop->timer->sees_only_kernels)
        case_note(c, (Note){.kind = NOTE_KERNELS_ONLY});
    notes_add_all(loop->arena, &c->result.notes, &loop->notes);
    LIST_EACH (metric, &c->metrics)
        if (!case_find_series(&c->result, metric->name))
            add_metric_sample(c, metric, NO_ROUND);
}

void rounds_run(const VariantRuns *variants, uint64_t shuffle_seed)
{
    const BenchCase *first = variants->items[0];
    RoundLoop loop = {.arena = first->scratch->arena,
                      .worker = first->worker,
                      .timer = timer_find(first->worker->request->timer)};
    Random random = {shuffle_seed};
    do
        start_over(&loop, variants);
    while (loop.running.count && !(warm_up_all(&loop) && time_rounds(&loop, &random)));
    for (size_t i = 0; i < loop.running.count; i++) {
        finish(&loop, loop.running.items[i]);
        if (bypasses_stream(&loop, i))
            fail_stray(loop.running.items[i]);
    }
}
