/* Writes a line of CSV: either the cells' headings or their values, so that one function can give
 * both and the two cannot fall out of step. What does not exist is an empty cell. */
#ifndef REPORTS_TEXT_CSV_LINE_H
#define REPORTS_TEXT_CSV_LINE_H

#include "common/base/memory.h"

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    FILE *out;
    Arena *arena;
    bool headings, started;
} CsvLine;

/* The cell's heading is `prefix` and `heading`, joined. */
void csv_put_text(CsvLine *line, const char *prefix, const char *heading, const char *text);
void csv_put_number(CsvLine *line, const char *prefix, const char *heading, double number);

#endif
