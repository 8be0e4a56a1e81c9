/* The outputs of a history, each in a file of its own. */
#ifndef REPORTS_HISTORY_FORMATS_H
#define REPORTS_HISTORY_FORMATS_H

#include "common/history.h"
#include "reports/reports.h"

/* The gallery has the plots that lie beside the file. For standard output it is empty. */
typedef void HistoryWriter(FILE *out, const History *history, const Output *output,
                           const Gallery *gallery);

HistoryWriter history_write_table, history_write_markdown, history_write_csv, history_write_json;

#endif
