/* Writes strict JSON. A `key` starts a member of an object, and a NULL key an element of an array.
 * What does not exist, be it NULL or NAN, is written as null; bytes that are not UTF-8, as U+FFFD.
 *
 * It streams, where json-c would first build a tree: that takes over twice as long, and a
 * timeline has millions of events, which are written while their program runs. */
#ifndef COMMON_OUTPUT_JSON_WRITER_H
#define COMMON_OUTPUT_JSON_WRITER_H

#include "common/base/text.h"
#include "common/model/results.h"

#include <stdio.h>

typedef struct {
    Text text; /* what is not yet flushed */
    FILE *out; /* NULL leaves all in `text` */
    bool is_compact, needs_comma;
} JsonWriter;

/* With a space after each comma and colon. Each new line flushes the last. */
JsonWriter json_to_file(Arena *arena, FILE *out);
/* Without the spaces. */
JsonWriter json_to_text(Arena *arena);

void json_open(JsonWriter *writer, const char *key, const char *bracket);
void json_close(JsonWriter *writer, const char *bracket);
void json_new_line(JsonWriter *writer, int indent);
/* Ends the last line. */
void json_finish(JsonWriter *writer);

void json_put_text(JsonWriter *writer, const char *key, const char *text);
void json_put_number(JsonWriter *writer, const char *key, double number);
void json_put_bool(JsonWriter *writer, const char *key, bool value);
void json_put_range(JsonWriter *writer, const char *key, double low, double high);
void json_put_words(JsonWriter *writer, const char *key, const Words *words);
void json_put_properties(JsonWriter *writer, const char *key, const Properties *properties);
/* For numbers that are to have digits of the caller's choosing. */
void json_put_digits(JsonWriter *writer, const char *key, const char *format, ...)
    PRINTF_LIKE(3, 4);

#endif
