#include "runner/worker/measure/rounds.h"

#include "common/base/random.h"
#include "common/base/units.h"
#include "runner/worker/measure/method.h"
#include "runner/worker/measure/stopping.h"
#include "runner/worker/measure/streams.h"
#include "runner/worker/measure/timers.h"

#include <math.h>

/* A function's wall time matters only where it is far from the device's. The first few rounds show
 * whether it is, and a few more then give its figure. */
enum { FEWEST_WALL_ROUNDS = FEWEST_SLOW_ROUNDS, MOST_WALL_ROUNDS = FEWEST_ROUNDS };
static const double NOTABLE_WALL_RATIO = 1.15;

typedef struct {
    Arena *arena;
    Worker *worker;
    Method method;
    VariantRuns running; /* those that have not failed */
    Numbers *times;
    int32_t wall_rounds; /* in which functions are timed by the wall too */
} RoundLoop;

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

/* An interpreter may well take longer to queue a call than the GPU to run it. This comes straight
 * after the variant's timed batch. */
static void time_wall_clock(RoundLoop *loop, BenchCase *c, int32_t round, double device_seconds)
{
    Batch batch = batch_of(c, loop->method.calls, loop->method.is_single);
    batch.is_warm = true;
    double seconds = per_call(batch_time(&batch, &host_duration_timer).value, batch.calls);
    case_settle(c);
    add_sample(c, METRIC_WALL, UNIT_SECONDS, seconds, round);
    if (round < FEWEST_WALL_ROUNDS && seconds > NOTABLE_WALL_RATIO * device_seconds)
        loop->wall_rounds = MOST_WALL_ROUNDS;
}

/* Timing the host's part nearly doubles a round of graphs, and only its large changes matter. */
static bool has_enough_enqueue_times(const BenchCase *c, int32_t round)
{
    if (case_functions(c))
        return round >= FEWEST_WALL_ROUNDS;
    return !c->worker->request->rounds && round >= FEWEST_ROUNDS;
}

/* False if the rounds must start over: without this variant, or with another timer. */
static bool time_variant(RoundLoop *loop, size_t index, int32_t round)
{
    BenchCase *c = loop->running.items[index];
    LIST_EACH (metric, &c->metrics)
        metric->is_fresh = false;
    Batch batch = method_batch(&loop->method, c, (size_t)round);
    batch.skips_enqueue = has_enough_enqueue_times(c, round);
    BatchTime reading = batch_time(&batch, loop->method.timer);
    case_settle(c);
    if (reading.stalled)
        method_fall_back(&loop->method, c);
    if (reading.failure)
        bench_fail(c, "%s", reading.failure);
    else if (reading.is_unseen)
        bench_skip(c, "it does nothing that --timing %s counts", loop->method.timer->name);
    if (reading.stalled || !case_ok(c))
        return false;

    double value = per_call(reading.value, batch.calls);
    LIST_PUSH(loop->arena, &loop->times[index], value);
    add_sample(c, METRIC_TIME, loop->method.timer->unit, value, round);
    if (!isnan(reading.enqueue_seconds))
        add_sample(c, METRIC_ENQUEUE, UNIT_SECONDS, per_call(reading.enqueue_seconds, batch.calls),
                   round);
    LIST_EACH (metric, &c->metrics)
        if (metric->is_fresh)
            add_metric_sample(c, metric, round);
    if (case_functions(c) && case_find_series(&c->result, METRIC_ENQUEUE) &&
        round < loop->wall_rounds)
        time_wall_clock(loop, c, round, value);
    return case_ok(c);
}

static void note_disturbances(RoundLoop *loop)
{
    Device *device = loop->worker->device;
    NoteKind found[DEVICE_MOST_DISTURBANCES];
    if (device->operations->find_disturbances)
        for (size_t i = device->operations->find_disturbances(device, found); i-- > 0;)
            notes_add_once(loop->arena, &loop->method.notes, (Note){.kind = found[i]});
}

static size_t first_look(const RoundLoop *loop)
{
    const Worker *worker = loop->worker;
    bool is_gpu_pair = worker->request->is_paired && worker->device->capabilities.is_gpu;
    return is_gpu_pair && loop->method.calls > 1 ? EARLY_LOOK : FIRST_LOOK;
}

static bool time_rounds(RoundLoop *loop, Random *random)
{
    const Request *request = loop->worker->request;
    size_t count = loop->running.count, order[MOST_ENTRIES];
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    double start = clock_seconds();
    size_t goal = request->rounds ? request->rounds : first_look(loop);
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
    loop->wall_rounds = FEWEST_WALL_ROUNDS;
    LIST_EACH (c, variants) {
        (*c)->result.series.count = 0;
        if (case_ok(*c))
            LIST_PUSH(loop->arena, &loop->running, *c);
    }
    loop->times = arena_array(loop->arena, loop->running.count, sizeof(Numbers));
}

/* Work on another stream may be so short that it ends as fast as it is queued. It then shows in
 * another way: the outputs were written, yet the timed stream spent less on a call than an empty
 * kernel takes. */
static bool bypasses_stream(const Method *method, const BenchCase *c)
{
    return c->result.on_gpu && c->is_checked && method->timer == &event_timer &&
           c->observed.seconds_per_call < EMPTY_CALL_SECONDS;
}

static void finish(const RoundLoop *loop, BenchCase *c, Numbers *times)
{
    const Method *method = &loop->method;
    c->result.timer = method->timer->name;
    bench_attribute(c, ATTRIBUTE_BATCH, "%zu", method->calls);
    if (method->streams > 1)
        bench_attribute(c, ATTRIBUTE_STREAMS, "%zu", method->streams);
    if (method->timer->sees_only_kernels)
        case_note(c, (Note){.kind = NOTE_KERNELS_ONLY});
    notes_add_all(loop->arena, &c->result.notes, &method->notes);
    LIST_EACH (metric, &c->metrics)
        if (!case_find_series(&c->result, metric->name))
            add_metric_sample(c, metric, NO_ROUND);

    c->observed.allows_blocking = method->timer->fallback;
    sort_numbers(times->items, times->count);
    if (text_equal(method->timer->unit, UNIT_SECONDS))
        c->observed.seconds_per_call = quantile(times->items, times->count, 0.5);
    if (bypasses_stream(method, c))
        bench_fail(c, "%s", STRAY_WORK);
}

void rounds_run(const VariantRuns *variants, uint64_t shuffle_seed)
{
    BenchCase *first = variants->items[0];
    RoundLoop loop = {.arena = first->scratch->arena,
                      .worker = first->worker,
                      .method.timer = timer_find(first->worker->request->timer)};
    Random random = {shuffle_seed};
    do
        start_over(&loop, variants);
    while (loop.running.count &&
           !(method_settle(&loop.method, &loop.running) && time_rounds(&loop, &random)));
    case_attempt(first, ATTEMPT_NONE);
    for (size_t i = 0; i < loop.running.count; i++)
        finish(&loop, loop.running.items[i], &loop.times[i]);
}
