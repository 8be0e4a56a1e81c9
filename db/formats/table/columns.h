/* What each column of a plain table means, told from its heading and its cells. */
#ifndef DB_FORMATS_TABLE_COLUMNS_H
#define DB_FORMATS_TABLE_COLUMNS_H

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

bool columns_interpret(Reader *reader, const Sheet *sheet, Columns *columns);

/* How many different settings of the name and the axes the rows have. */
size_t columns_count_cases(const Columns *columns, const Sheet *sheet);

#endif
