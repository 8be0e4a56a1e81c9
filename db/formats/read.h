/* The results at a path, whatever it names. */
#ifndef DB_FORMATS_READ_H
#define DB_FORMATS_READ_H

#include "common/model/results.h"
#include "db/formats/hints.h"

/* Adds the run that a file holds, or a folder whose files are its processes, or "-" for standard
 * input. Only `wants_sides` and `is_import` make it more than one. The list grows in `arena`; the
 * caller frees the runs, also after a failure. An error names the file. */
bool formats_read(Arena *arena, const char *path, const Hints *hints, Runs *runs, Error *error);

#endif
