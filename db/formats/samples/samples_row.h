/* One row of our own CSV: a sample, or a summary, with all that it belongs to. One table of columns
 * serves both writing and reading, so that the two cannot fall out of step. */
#ifndef DB_FORMATS_SAMPLES_SAMPLES_ROW_H
#define DB_FORMATS_SAMPLES_SAMPLES_ROW_H

#include "db/formats/io/records.h"

#include <stdio.h>

/* NULL, NAN and empty lists are empty cells, and so is a zero where it means "not known". */
typedef struct {
    Case c; /* without its series */
    Words notes, note_kinds;
    Series series;       /* without its samples */
    Process process;     /* all but the uid only in the process's first row */
    double round, value; /* a row with a metric and no summary is a sample, even of NAN */
    double median, mean, deviation, count;
    Run run;          /* only in the first row, and so is: */
    double row_count; /* by which a file that has lost rows is known */
} SamplesRow;

SamplesRow samples_row_blank(void);

void samples_row_write_headings(FILE *out);
void samples_row_write(FILE *out, const SamplesRow *row);

/* Where each of our columns is among the headings, which may be in any order and have others. */
const size_t *samples_row_locate(Arena *arena, const Words *headings);
/* The row's text is put in `arena`. */
bool samples_row_read(Reader *reader, Arena *arena, const size_t *places, const Words *cells,
                      SamplesRow *row);

#endif
