/* A run from a file, reduced to what the store would give of it for a history. */
#ifndef COMPARE_HISTORY_SNAPSHOT_H
#define COMPARE_HISTORY_SNAPSHOT_H

#include "common/base/pattern.h"
#include "common/model/history.h"

/* Holds the cases that match the filter, and points into the run. */
Snapshot snapshot_of_run(Arena *arena, const Run *run, Pattern *filter);

#endif
