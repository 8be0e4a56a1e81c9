/* What is stored, as text for a terminal. It describes runs, and compares nothing. */
#ifndef DB_CLI_DISPLAY_H
#define DB_CLI_DISPLAY_H

#include "db/store/upkeep.h"

#include <stdio.h>

/* A line for each run. */
void display_entries(FILE *out, const RunEntries *entries);
/* Where the run came from, where it ran, and a line for each metric of each case. */
void display_run(FILE *out, const Run *run);

#endif
