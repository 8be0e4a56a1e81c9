/* Applies --filter, --axis and --variants to the loaded benchmarks, and names any mistake in them.
 */
#ifndef RUNNER_WORKER_PLAN_SELECTION_H
#define RUNNER_WORKER_PLAN_SELECTION_H

#include "common/base/pattern.h"
#include "runner/protocol/protocol.h"
#include "runner/worker/plan/points.h"

typedef struct {
    size_t build;
    const Bench *bench;
    SweepPoints points;
} Selected;
typedef LIST(Selected) Selection;

/* `selection` comes with every benchmark and no points, and leaves with the benchmarks that have
 * chosen points. It fails if there is none. */
bool selection_narrow(Arena *arena, const Request *request, Pattern *filter, Selection *selection,
                      Error *error);

/* The name under which one variant of a point is stored when the sides are builds. */
const char *name_with_variant(Arena *arena, const SweepPoint *point, const char *variant);

#endif
