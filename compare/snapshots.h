/* Cuts a file's results into moments: one for each commit, or else for each launch. */
#ifndef COMPARE_SNAPSHOTS_H
#define COMPARE_SNAPSHOTS_H

#include "common/history.h"
#include "common/pattern.h"

/* Adds the moments in the file's order, and gives a snapshot for each, of the cases that match the
 * filter. The snapshots point into the run; the moments and the warnings do not. */
const Snapshot *snapshots_cut(Arena *arena, const Run *run, Pattern *filter, Moments *moments,
                              Words *warnings);

#endif
