/* Writes one cell of CSV. */
#ifndef COMMON_OUTPUT_CSV_CELL_H
#define COMMON_OUTPUT_CSV_CELL_H

#include <stdio.h>

/* It is quoted only if it holds a quote, a comma, or a semicolon, at which some spreadsheets cut
 * lines. The caller has dealt with line breaks, and with text that would be run as a formula. */
void csv_cell_write(FILE *out, const char *text);

#endif
