/* Other tools' result files, read into runs. A file's format is told from its content. */
#ifndef DB_FORMATS_FORMATS_H
#define DB_FORMATS_FORMATS_H

#include "common/cli/options.h"
#include "common/model/results.h"

/* A process's commit, where a table has one for each row. Its date is the process's `started`. */
#define ENV_COMMIT "commit"

typedef enum { DECIMAL_UNKNOWN, DECIMAL_POINT, DECIMAL_COMMA } Decimal;

/* What the user has said of plain tables. Zeroed, it says nothing. */
typedef struct {
    const char *unit; /* of values that have none */
    Words columns;    /* the headings of the columns to compare */
    Words ignored;    /* and of those to leave out, where a table has them */
    Decimal decimal;
    bool wants_sides; /* a table that holds a before and an after side gives a run for each */
    /* The runs are for the database: a table gives a run for each of its commits, or else of its
     * days, and our own export keeps its label and source. */
    bool is_import;
} Hints;

/* The options that fill in Hints. */
extern const Option hint_options[];

/* Adds the run that a file holds, or a folder whose files are its processes, or "-" for standard
 * input. Only `wants_sides` and `is_import` make it more than one. The list grows in `arena`; the
 * caller frees the runs, also after a failure. An error names the file. */
bool formats_read(Arena *arena, const char *path, const Hints *hints, Runs *runs, Error *error);

/* Likewise for an open file or pipe, which reports and errors call `name`. Side files are looked
 * for beside `path`, which may be NULL. */
bool formats_read_open(Arena *arena, int file, const char *name, const char *path,
                       const Hints *hints, Runs *runs, Error *error);

#endif
