#include "runner/worker/trial.h"

#include "runner/devices/devices.h"
#include "runner/worker/check/buffer_match.h"
#include "runner/worker/check/buffers.h"
#include "runner/worker/check/checking.h"
#include "runner/worker/measure/explain.h"
#include "runner/worker/measure/rounds.h"

#include <math.h>

typedef struct {
    Worker *worker;
    Run *scratch;
    const Lineup *lineup;
    EntrySet wanted;
    Contenders commons, contenders;
    LIST(size_t) indices; /* of each contender in the lineup */
} Trial;

static const BenchVariant *find_variant(const Trial *trial, size_t index)
{
    return benchmark_variant(trial->lineup->roles.items[index].point->bench,
                             trial->lineup->entries.items[index].result.variant,
                             trial->worker->device->kind);
}

/* The wanted entries of one build that can run on this device. */
static EntrySet runnable_entries(const Trial *trial, const Point *point)
{
    EntrySet entries = 0;
    for (size_t i = 0; i < trial->lineup->roles.count; i++)
        if (trial->lineup->roles.items[i].point == point && find_variant(trial, i))
            entries |= (EntrySet)1 << i;
    return entries & trial->wanted;
}

static BenchCase *common_case(Trial *trial, const Point *point)
{
    LIST_EACH (common, &trial->commons)
        if ((*common)->point == point)
            return *common;
    BenchCase *common = ARENA_NEW(trial->scratch->arena, BenchCase);
    *common = (BenchCase){.point = point,
                          .worker = trial->worker,
                          .scratch = trial->scratch,
                          .common = common,
                          .entries = runnable_entries(trial, point),
                          .tolerance = NAN};
    LIST_PUSH(trial->scratch->arena, &trial->commons, common);
    if (common->entries)
        contender_call(common, STEP_PREPARE, point->bench->prepare);
    if (common->entries && contender_ok(common))
        buffers_create(common, trial->commons.items[0]);
    if (common->entries && contender_ok(common))
        kinship_find(common, trial->commons.items[0]);
    return common;
}

/* Each module has a CUDA runtime of its own, which need not be the one in the environment. */
static void note_toolkit(BenchCase *c)
{
    int version = c->point->bench->module->cuda_version;
    if (version && c->worker->device->kind == BENCH_CUDA &&
        version != c->worker->device->cuda_version)
        bench_note(c, "built with CUDA %d.%d", version / 1000, version % 1000 / 10);
}

static void add_contender(Trial *trial, size_t index)
{
    BenchCase *c = contender_new(common_case(trial, trial->lineup->roles.items[index].point),
                                 &trial->lineup->entries.items[index].result, (EntrySet)1 << index);
    c->variant = find_variant(trial, index);
    if (!c->variant)
        bench_skip(c, "%s does not run on the %s device", c->result.variant,
                   device_name(trial->worker->device->kind));
    else if (!c->has_own_sync)
        c->sync = c->variant->sync;
    note_toolkit(c);
    LIST_PUSH(trial->scratch->arena, &trial->contenders, c);
    LIST_PUSH(trial->scratch->arena, &trial->indices, index);
}

/* A variant that waits by itself cannot be stopped from doing so. */
static void apply_policy(BenchCase *c, Policy policy)
{
    if (policy == POLICY_DECLARED)
        return;
    bench_attribute(c, "sync", policy == POLICY_EACH ? "each" : "once");
    if (c->sync == BENCH_SYNC_SELF)
        bench_note(c, "--sync has no effect: %s synchronises by itself", c->variant->name);
    else if (policy == POLICY_ONCE)
        c->sync = BENCH_SYNC_NONE;
    else if (c->sync == BENCH_SYNC_NONE)
        c->sync = BENCH_SYNC_STREAM;
}

/* Each is checked straight after its own set-up, so that any damage is laid at the right door. */
static void set_up_and_check(const Trial *trial, size_t position)
{
    BenchCase *c = trial->contenders.items[position];
    contender_enter(c, STEP_SET_UP);
    if (c->variant->set_up)
        buffers_refresh(c, false);
    contender_call(c, STEP_SET_UP, c->variant->set_up);
    apply_policy(c, trial->lineup->roles.items[trial->indices.items[position]].policy);
    bool keep_baseline = false;
    for (size_t i = position + 1; i < trial->contenders.count; i++)
        keep_baseline |= contender_ok(trial->contenders.items[i]) &&
                         checking_compares(c, trial->contenders.items[i]);
    checking_run(c, keep_baseline);
}

static void contest(Trial *trial, uint64_t shuffle_seed)
{
    Contenders started = {0};
    for (size_t i = 0; i < trial->contenders.count; i++) {
        if (contender_ok(trial->contenders.items[i])) {
            LIST_PUSH(trial->scratch->arena, &started, trial->contenders.items[i]);
            set_up_and_check(trial, i);
        }
    }
    if (started.count && trial->worker->request->goal == GOAL_MEASURE) {
        rounds_run(&started, shuffle_seed);
        LIST_EACH (c, &started)
            checking_repeat(*c);
    }
    if (trial->worker->request->goal == GOAL_EXPLAIN)
        LIST_EACH (c, &started)
            survey_run(*c);
    LIST_EACH (c, &started) {
        contender_call(*c, STEP_TEAR_DOWN, (*c)->variant->tear_down);
        if (contender_ok(*c) && !(*c)->is_checked)
            bench_note(*c, "unchecked: there is no reference, check or other side's output to "
                           "hold it against");
    }
}

Entries trial_run(Worker *worker, Run *scratch, const Lineup *lineup, const Order *order)
{
    Trial trial = {
        .worker = worker, .scratch = scratch, .lineup = lineup, .wanted = order->entries};
    for (size_t i = 0; i < lineup->entries.count; i++)
        if (order->entries >> i & 1)
            add_contender(&trial, i);
    contest(&trial, order->shuffle_seed);

    pulse_beat(worker->pulse, order->entries, "clean-up");
    LIST_EACH (common, &trial.commons)
        buffers_release(*common);
    if (*worker->device->fault)
        pulse_abandon(worker->pulse, "%s", worker->device->fault);

    Entries results = {0};
    for (size_t i = 0; i < trial.contenders.count; i++)
        LIST_PUSH(scratch->arena, &results,
                  (Entry){lineup->entries.items[trial.indices.items[i]].side,
                          trial.contenders.items[i]->result});
    return results;
}
