/* The dates that files and people give, in the one form that sorts. */
#ifndef DB_DATES_H
#define DB_DATES_H

#include "common/units.h"

/* Reads a date that starts with its year, with or without a time and a zone; git's and mail's
 * dates; or seconds since 1970. Without a zone it is UTC. Gives it as format_now does. */
bool date_to_utc(const char *text, Figure *utc);

#endif
