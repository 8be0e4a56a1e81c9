/* Which columns of a plain table hold its before and after sides. */
#ifndef DB_FORMATS_TABLE_COLUMN_SIDES_H
#define DB_FORMATS_TABLE_COLUMN_SIDES_H

#include "db/formats/table/column.h"

/* 0 for "before" or "old", 1 for "after" or "new", else NO_SIDE. */
int side_of_word(const char *word);

/* "after/before" */
bool column_compares_sides(const Column *column);

/* If headings name both sides, makes those columns the values, and the sides if any are wanted. */
void columns_take_sides(Reader *reader, Columns *columns);

#endif
