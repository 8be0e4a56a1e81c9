/* --history --gate: whether the way things stand should stop a nightly job. */
#ifndef COMPARE_HISTORY_GATE_H
#define COMPARE_HISTORY_GATE_H

#include "common/history.h"
#include "compare/gate.h"

/* Fails with EXIT_FOUND for a trend that stands regressed, by a change or by drift; for a case that
 * newly fails or is newly skipped; or if a machine's newest run is incomplete. GATE_STRICT adds
 * trends that are inconclusive or newly removed. */
bool history_gate_pass(Arena *arena, Gate gate, const History *history, Error *error);

/* A warning of the trends that the gate cannot judge for want of a direction, or NULL. */
const char *history_gate_blind_spot(Arena *arena, Gate gate, const History *history);

#endif
