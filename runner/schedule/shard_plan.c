#include "runner/schedule/shard_plan.h"

#include "common/base/text.h"
#include "common/model/names.h"

/* The case's name without its variant, since workers may differ in their variants. */
static const char *trial_name(Arena *arena, const Case *c)
{
    Axes axes = {0};
    LIST_EACH (axis, &c->axes)
        if (!text_equal(axis->name, AXIS_VARIANT))
            LIST_PUSH(arena, &axes, *axis);
    return name_from_axes(arena, c->benchmark, &axes);
}

/* Trials are dealt like cards, which gives each shard some of every benchmark. */
static CaseProgress *find_progress(ShardPlan *plan, const Entries *trial)
{
    const char *name = trial_name(plan->arena, &trial->items[0].result);
    CaseProgress *progress = map_get(&plan->case_progress, name);
    if (!progress) {
        progress = ARENA_NEW(plan->arena, CaseProgress);
        progress->is_ours = plan->case_progress.count % plan->shard.count + 1 == plan->shard.number;
        progress->processes_done = SIZE_MAX;
        map_put(plan->arena, &plan->case_progress, name, progress);
    }
    return progress;
}

static void add_case(ShardPlan *plan, const CaseProgress *progress, const Case *c)
{
    fingerprint_add_text(&plan->cases, c->name);
    fingerprint_add_text(&plan->cases, c->variant);
    if (map_get(&plan->positions, c->name))
        return;
    size_t *position = ARENA_NEW(plan->arena, size_t);
    *position = plan->positions.count + 1;
    map_put(plan->arena, &plan->positions, c->name, position);
    if (progress->is_ours)
        LIST_PUSH(plan->arena, &plan->names, c->name);
}

CaseProgress **shard_plan_add(ShardPlan *plan, const Catalog *catalog)
{
    CaseProgress **case_progress =
        arena_array(plan->arena, catalog->trials.count, sizeof(CaseProgress *));
    for (size_t i = 0; i < catalog->trials.count; i++) {
        const Entries *trial = &catalog->trials.items[i];
        case_progress[i] = find_progress(plan, trial);
        LIST_EACH (entry, trial)
            add_case(plan, case_progress[i], &entry->result);
    }
    return case_progress;
}

size_t shard_plan_position(const ShardPlan *plan, const char *name)
{
    const size_t *position = map_get(&plan->positions, name);
    return position ? *position : 0;
}
