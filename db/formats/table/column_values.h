/* How to read the columns of a plain table that hold values. */
#ifndef DB_FORMATS_TABLE_COLUMN_VALUES_H
#define DB_FORMATS_TABLE_COLUMN_VALUES_H

#include "db/formats/table/column.h"

/* "min", "stddev", "p99": a statistic that says how the values scatter. */
bool heading_names_spread(const Heading *heading);

/* Sets each one's metric, variant and statistic. */
void columns_name_metrics(Arena *arena, Columns *columns);

Decimal columns_settle_decimal(const Columns *columns, const Sheet *sheet);

#endif
