/* --gate: whether a comparison should stop a pull request. */
#ifndef COMPARE_GATE_H
#define COMPARE_GATE_H

#include "common/comparison.h"
#include "common/error.h"

typedef enum { GATE_OFF, GATE_ON, GATE_STRICT } Gate;

/* Fails with EXIT_FOUND for a regression, a case that newly fails or is newly skipped, or an
 * incomplete run. GATE_STRICT adds removed and inconclusive rows. */
bool gate_pass(Gate gate, const Comparison *comparison, Error *error);

/* A warning of the rows that the gate cannot judge for want of a unit or a direction, or NULL. */
const char *gate_blind_spot(Arena *arena, Gate gate, const Comparison *comparison);

#endif
