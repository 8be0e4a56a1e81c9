/* The database's formats, and the way from each to the next. */
#ifndef DB_STORE_SCHEMA_H
#define DB_STORE_SCHEMA_H

#include "db/store/sql.h"

/* migrations[N] is a script that takes a database from format N to the next. */
typedef struct Schema {
    const unsigned char *const *migrations;
    int64_t newest;
} Schema;

extern const Schema store_schema;

/* Brings the file to the newest format; or with `leaves_file`, a private copy that takes its place.
 * A file that is not ours, or is from a newer version, is refused untouched. */
bool schema_upgrade(Store *store, const Schema *schema, bool leaves_file, Error *error);

#endif
