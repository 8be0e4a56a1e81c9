/* What this bench-run has to measure of its job's sweep: the trials of its shard, in the launches
 * that they still lack. It depends only on the catalogs, so that every shard comes to the same. */
#ifndef RUNNER_SCHEDULE_SHARD_PLAN_H
#define RUNNER_SCHEDULE_SHARD_PLAN_H

#include "common/base/digest.h"
#include "db/store/jobs.h"
#include "runner/protocol/protocol.h"

/* A trial, in whichever teams have it: they measure it in one shard, and equally often. */
typedef struct {
    bool is_ours;
    size_t launches_done; /* on the side that has fewest; SIZE_MAX until one is heard of */
} Topic;

/* Start from {.arena = arena, .shard = shard}. */
typedef struct {
    Arena *arena;
    Shard shard;
    Digest cases; /* of all shards */
    Words names;  /* of this shard's cases, each once */
    Map topics, positions;
} Agenda;

/* Takes in a team's catalog, and gives the topic of each of its trials. */
Topic **agenda_add(Agenda *agenda, const Catalog *catalog);
/* As in Case. */
size_t agenda_position(const Agenda *agenda, const char *name);

#endif
