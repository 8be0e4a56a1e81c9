/* The meaning of Google Benchmark's rows, which is the same in its JSON, its CSV and its console
 * text: repetitions, aggregates, errors, counters, and the settings at the end of a name. */
#ifndef DB_FORMATS_GBENCH_GBENCH_H
#define DB_FORMATS_GBENCH_GBENCH_H

#include "db/formats/reader.h"

typedef struct {
    const char *name;
    double value;
    bool is_rate; /* known to be one; only the console text says so */
} Counter;

/* Text that the file does not give is NULL, and such numbers are NAN. */
typedef struct {
    const char *name;
    const char *run_type, *run_name, *aggregate_name;
    double family, repetitions, iterations;
    double real_time, cpu_time;
    double time_step; /* of the real time's last digit in console text, else 0 */
    const char *time_unit, *label;
    Status status;
    const char *message;
    LIST(Counter) counters;
} GbenchRow;

typedef struct Gbench Gbench;

Gbench *gbench_new(Reader *reader);
/* An empty row to fill in. There is only one, which saves allocating for each. */
GbenchRow *gbench_start_row(Gbench *gbench);
bool gbench_add_row(Gbench *gbench, const GbenchRow *row);
/* Call after the last row. */
bool gbench_finish(Gbench *gbench);

/* Takes what it knows from a line of the context that is printed above the rows. */
void gbench_read_context(Reader *reader, const char *line);

#endif
