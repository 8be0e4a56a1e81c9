/* The columns of a plain table, and the roles that they can have. */
#ifndef DB_FORMATS_TABLE_COLUMN_H
#define DB_FORMATS_TABLE_COLUMN_H

#include "db/formats/table/sheet.h"

typedef enum {
    ROLE_AXIS,
    ROLE_VALUE,
    ROLE_IGNORED,
    /* A table has at most one column in each of these roles. */
    ROLE_NAME,
    ROLE_PROCESS,
    ROLE_ROUND,
    ROLE_COMMIT,
    ROLE_DATE,
    ROLE_METRIC,
    ROLE_UNIT,
    ROLE_STATUS,
    ROLE_REASON,
    ROLE_SIDE, /* its cells say before or after */
    ROLE_COUNT
} Role;

enum { NO_SIDE = -1 };

typedef struct {
    size_t index;
    const char *title;
    Heading heading; /* its unit is the cells', if it has none of its own */
    Role role;
    /* What its cells hold. */
    size_t numbers, texts;
    bool has_fractions, has_cell_units;
    bool names_side; /* its heading does, and it can hold that side's values */
    /* For values. */
    int side;              /* an index into the sides, or NO_SIDE */
    const char *metric;    /* NULL if the unit is to name it */
    const char *variant;   /* where several columns hold one metric, what tells this one apart */
    const char *statistic; /* what the metric would be called, were it not the time; or NULL */
} Column;

static inline bool column_holds_numbers(const Column *column)
{
    return column->numbers && column->numbers >= column->texts;
}

typedef struct {
    LIST(Column) all;
    const Column *in_role[ROLE_COUNT];
    Words sides;     /* their labels; empty for a table of one side */
    Decimal decimal; /* unknown if nothing settles it */
} Columns;

#endif
