/* The outputs. Each renders the same finished comparison, so no two can disagree, and each escapes
 * users' text for itself. */
#ifndef REPORTS_REPORTS_H
#define REPORTS_REPORTS_H

#include "common/comparison.h"
#include "common/options.h"

#include <stdio.h>

typedef struct Format Format;

/* Zeroed, it prints the table. */
typedef struct {
    const Format *format; /* for standard output */
    bool no_color;
} Output;

struct Format {
    const char *name;
    void (*print)(FILE *out, const Findings *findings, const Output *output);
};

extern const Format terminal_format, json_format;

/* The options that fill in an Output. */
extern const Option output_options[];

/* Checks that the reports could be written, before any time is spent on the work. */
bool reports_prepare(const Output *output, Error *error);
bool reports_write(const Output *output, const Findings *findings, Error *error);

#endif
