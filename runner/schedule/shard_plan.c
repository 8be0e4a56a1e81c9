#include "runner/schedule/shard_plan.h"

#include "common/base/text.h"
#include "common/model/names.h"

/* The case's name without its variant, since teams may differ in their variants. */
static const char *trial_name(Arena *arena, const Case *c)
{
    Axes axes = {0};
    LIST_EACH (axis, &c->axes)
        if (!text_equal(axis->name, AXIS_VARIANT))
            LIST_PUSH(arena, &axes, *axis);
    return name_from_axes(arena, c->benchmark, &axes);
}

/* Trials are dealt like cards, which gives each shard some of every benchmark. */
static Topic *find_topic(Agenda *agenda, const Entries *trial)
{
    const char *name = trial_name(agenda->arena, &trial->items[0].result);
    Topic *topic = map_get(&agenda->topics, name);
    if (!topic) {
        topic = ARENA_NEW(agenda->arena, Topic);
        topic->is_ours = agenda->topics.count % agenda->shard.count + 1 == agenda->shard.number;
        topic->launches_done = SIZE_MAX;
        map_put(agenda->arena, &agenda->topics, name, topic);
    }
    return topic;
}

static void add_case(Agenda *agenda, const Topic *topic, const Case *c)
{
    digest_add_text(&agenda->cases, c->name);
    digest_add_text(&agenda->cases, c->variant);
    if (map_get(&agenda->positions, c->name))
        return;
    size_t *position = ARENA_NEW(agenda->arena, size_t);
    *position = agenda->positions.count + 1;
    map_put(agenda->arena, &agenda->positions, c->name, position);
    if (topic->is_ours)
        LIST_PUSH(agenda->arena, &agenda->names, c->name);
}

Topic **agenda_add(Agenda *agenda, const Catalog *catalog)
{
    Topic **topics = arena_array(agenda->arena, catalog->trials.count, sizeof(Topic *));
    for (size_t i = 0; i < catalog->trials.count; i++) {
        const Entries *trial = &catalog->trials.items[i];
        topics[i] = find_topic(agenda, trial);
        LIST_EACH (entry, trial)
            add_case(agenda, topics[i], &entry->result);
    }
    return topics;
}

size_t agenda_position(const Agenda *agenda, const char *name)
{
    const size_t *position = map_get(&agenda->positions, name);
    return position ? *position : 0;
}
