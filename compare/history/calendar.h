/* Puts a history's points in order. */
#ifndef COMPARE_HISTORY_CALENDAR_H
#define COMPARE_HISTORY_CALENDAR_H

#include "common/model/history.h"

/* Writes the points' dates in one form, and gives their indices, the oldest first. Unless every
 * date can be read they stay in the order given, with a warning if there was any date at all. */
const size_t *calendar_order(Arena *arena, Points *points, Words *warnings);

#endif
