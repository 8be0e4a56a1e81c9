/* The dates that files and people give, in the one form that sorts. */
#ifndef DB_DATES_H
#define DB_DATES_H

#include "common/base/list.h"
#include "common/base/units.h"

#define DATE_EXAMPLES "such as 2026-03-01 or 2026-03-01T14:05:09+01:00"

/* Reads a date that starts with its year, with or without a time and a zone; git's and mail's
 * dates; or seconds since 1970. Without a zone it is UTC. Gives it as format_now does. */
bool date_to_utc(const char *text, Figure *utc);

/* For dates in that form: their indices, the oldest first. Equal dates keep their order, unless the
 * list runs backwards, as git log does: then so do they. */
size_t *dates_order(Arena *arena, const Words *dates);

#endif
