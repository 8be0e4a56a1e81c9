/* Reads protobuf's text format into plain structs, as tables of fields direct. Only the tables'
 * nesting is followed, so no text can nest deeper than they do. */
#ifndef CUDNN_SUITE_TEXTPROTO_H
#define CUDNN_SUITE_TEXTPROTO_H

#include "scanner.h"

enum { MOST_REPEATS = 5 };

/* A message is a struct that starts with `int line`, and whose other members are these two kinds
 * of value, or messages. A line of 0 means that the text left the field out. */
typedef struct {
    int line, count;
    double items[MOST_REPEATS]; /* for a choice, the word's position */
} Numbers;

typedef struct {
    int line;
    char text[LONGEST_TOKEN + 1];
} String;

typedef enum { FIELD_WHOLE, FIELD_REAL, FIELD_CHOICE, FIELD_STRING, FIELD_MESSAGE } FieldKind;

typedef struct Field {
    const char *name; /* NULL ends a table */
    size_t offset;
    FieldKind kind;
    bool repeats;
    double least, most;         /* of a number */
    const char *const *words;   /* of a choice, ending with NULL */
    const struct Field *fields; /* of a message */
    /* A message that repeats has one place. This is given the message around it after each, to
     * take that one away and leave zeros. */
    bool (*take)(void *outer, Mistake *mistake);
} Field;

/* `message` starts as zeros. */
bool textproto_read(const char *text, size_t length, const Field *fields, void *message,
                    Mistake *mistake);

#endif
