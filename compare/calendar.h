/* Puts a history's moments in order. */
#ifndef COMPARE_CALENDAR_H
#define COMPARE_CALENDAR_H

#include "common/history.h"

/* Seconds since 1970 of a date that starts with its year, as in ISO 8601, or that is such a number
 * already. NAN for any other text. */
double calendar_seconds(const char *date);

/* The indices of the moments, the oldest first. Unless every date can be read, they stay in the
 * order given, with a warning if there was any date at all. */
const size_t *calendar_order(Arena *arena, const Moments *moments, Words *warnings);

#endif
