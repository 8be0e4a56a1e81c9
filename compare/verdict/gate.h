/* --gate: whether a comparison should stop a pull request, or a history a nightly job. */
#ifndef COMPARE_VERDICT_GATE_H
#define COMPARE_VERDICT_GATE_H

#include "common/base/error.h"
#include "common/model/comparison.h"

typedef struct History History;

typedef enum { GATE_OFF, GATE_ON, GATE_STRICT } Gate;

/* Fails with EXIT_FOUND for a regression, a case that newly fails or is newly skipped, or an
 * incomplete run. GATE_STRICT adds removed and inconclusive rows. */
bool gate_pass(Arena *arena, Gate gate, const Comparison *comparison, Error *error);
/* Likewise for a trend that stands regressed, by a change or by drift; for a case that newly fails
 * or is newly skipped; or if a machine's newest run is incomplete. GATE_STRICT adds trends that are
 * inconclusive or newly removed. */
bool gate_pass_history(Arena *arena, Gate gate, const History *history, Error *error);

/* A warning of what the gate cannot judge for want of a unit or a direction, or NULL. It goes
 * beside the gate's own message, since nobody reads the report of a job that passes. */
const char *gate_blind_spot(Arena *arena, Gate gate, const Comparison *comparison);
const char *gate_blind_spot_history(Arena *arena, Gate gate, const History *history);

#endif
