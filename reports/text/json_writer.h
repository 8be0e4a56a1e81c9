/* Writes strict JSON. A `key` starts a member of an object, and a NULL key an element of an array.
 * What does not exist, be it NULL or NAN, is written as null. */
#ifndef REPORTS_TEXT_JSON_WRITER_H
#define REPORTS_TEXT_JSON_WRITER_H

#include "common/base/text.h"
#include "common/model/results.h"

#include <stdio.h>

/* Streams the document, so that a large one needs no more memory than its longest line. */
typedef struct {
    FILE *out;
    Text line;
    bool needs_comma;
} JsonWriter;

void json_open(JsonWriter *writer, const char *key, const char *bracket);
void json_close(JsonWriter *writer, const char *bracket);
void json_new_line(JsonWriter *writer, int indent);
/* Writes out the last line. */
void json_flush(JsonWriter *writer);

void json_put_text(JsonWriter *writer, const char *key, const char *text);
void json_put_number(JsonWriter *writer, const char *key, double number);
void json_put_bool(JsonWriter *writer, const char *key, bool value);
void json_put_range(JsonWriter *writer, const char *key, double low, double high);
void json_put_words(JsonWriter *writer, const char *key, const Words *words);
void json_put_properties(JsonWriter *writer, const char *key, const Properties *properties);

#endif
