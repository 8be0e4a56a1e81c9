/* The words that stand for a Status and a Better, in the database and in files. */
#ifndef COMMON_MODEL_TERMS_H
#define COMMON_MODEL_TERMS_H

#include "common/model/results.h"

extern const char *const status_names[STATUS_WRONG_OUTPUT + 1];
extern const char *const better_names[BETTER_HIGHER + 1]; /* NULL for BETTER_UNKNOWN */

/* Any other word, and NULL, gives STATUS_OK or BETTER_UNKNOWN. */
Status status_from_name(const char *name);
Better better_from_name(const char *name);

#endif
