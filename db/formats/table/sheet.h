/* The headings and rows of a plain table, found among titles, comments and empty rows. What a
 * column means can depend on any of its cells, so a table is held whole. */
#ifndef DB_FORMATS_TABLE_SHEET_H
#define DB_FORMATS_TABLE_SHEET_H

#include "db/formats/io/records.h"

typedef struct {
    Words cells;
    size_t line;
} SheetRow;

typedef struct {
    Header header;
    LIST(SheetRow) rows;
} Sheet;

/* Finds the line and the delimiter under which most of the head is a table of numbers. */
bool sheet_find(const Reader *reader, Header *header);
/* A sheet with those headings, and no rows yet. */
Sheet sheet_open(Reader *reader);
/* Adds rows until the file ends, or the sheet has `most_rows`. */
bool sheet_read(Reader *reader, Sheet *sheet, size_t most_rows);

#endif
