/* A run from a file, reduced to what the store would give of it for a history. */
#ifndef COMPARE_HISTORY_SNAPSHOT_H
#define COMPARE_HISTORY_SNAPSHOT_H

#include "common/history.h"
#include "common/pattern.h"

/* Holds the cases that match the filter, and points into the run. */
Snapshot snapshot_of_run(Arena *arena, const Run *run, Pattern *filter);

#endif
