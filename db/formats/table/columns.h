/* What each column of a plain table means, told from its heading and its cells. */
#ifndef DB_FORMATS_TABLE_COLUMNS_H
#define DB_FORMATS_TABLE_COLUMNS_H

#include "db/formats/table/column.h"

bool columns_interpret(Reader *reader, const Sheet *sheet, Columns *columns);

/* How many different settings of the name and the axes the rows have. */
size_t columns_count_cases(const Columns *columns, const Sheet *sheet);

#endif
