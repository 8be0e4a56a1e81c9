/* Result files into runs that are fit to be stored: labelled, dated, and in order. */
#ifndef DB_CLI_IMPORT_H
#define DB_CLI_IMPORT_H

#include "db/formats/read.h"

/* What the user has said of the files. It outranks what they say of themselves. */
typedef struct {
    const char *label, *commit, *date;
} Import;

extern const Option import_options[];

/* Each operand is FILE or LABEL=FILE. The caller frees the runs, also after a failure. */
bool import_read(Arena *arena, const Import *import, const Hints *hints, const Words *operands,
                 Runs *runs, Error *error);

#endif
