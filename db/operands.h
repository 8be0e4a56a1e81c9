/* From the words on a command line to the runs that they name. */
#ifndef DB_OPERANDS_H
#define DB_OPERANDS_H

#include "db/formats/read.h"
#include "db/store/store.h"

/* Where, and how, operands are read. */
typedef struct {
    const char *database; /* NULL for the default */
    Hints hints;
} Sources;

/* What follows "LABEL=", or the whole word, which may be a path such as "size=4/run.json". */
const char *operand_side(const char *word);

/* A stored run's name without any "run:" before it. */
const char *operand_reference(const char *word);

/* Adds the operands' runs to `runs`, in order: one each, unless the hints want a table's sides.
 * They are read in parallel. The caller frees them, also after a failure. */
bool operands_load(Arena *arena, const Sources *sources, const Words *operands, Runs *runs,
                   Error *error);

#endif
