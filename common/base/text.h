/* Building, testing and measuring UTF-8 text. The only module that uses utf8proc. */
#ifndef COMMON_BASE_TEXT_H
#define COMMON_BASE_TEXT_H

#include "common/base/memory.h"

#include <stdbool.h>

/* A growing string in an arena. `bytes` is always terminated. */
typedef struct {
    Arena *arena;
    char *bytes;
    size_t length, capacity;
} Text;

Text text_new(Arena *arena);
void text_clear(Text *text);
void text_add(Text *text, const char *more);
void text_add_slice(Text *text, const char *more, size_t length);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vprintf(Text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
/* Adds `separator`, unless the text is still empty. */
void text_separate(Text *text, const char *separator);
/* Adds `more` as a quoted JSON string. Bytes that are not UTF-8 become U+FFFD. */
void text_add_json(Text *text, const char *more);

/* NULL equals only NULL. */
bool text_equal(const char *a, const char *b);
bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);
/* A list that ends with NULL, and whether `text` is in one, in any letter case. */
#define TEXTS(...) ((const char *const[]){__VA_ARGS__, NULL})
bool text_is_among(const char *text, const char *const *texts);
/* Drops white space at both ends, in place. */
char *text_trim(char *text);

/* `text` in one spelling for what looks alike: accents are composed, and no-break spaces and
 * full-width forms become ASCII. Text that is not UTF-8 is copied as it is. */
char *text_plain(Arena *arena, const char *text);

/* `text` as valid UTF-8 on one line, with nothing that a terminal would obey: control characters
 * and bidirectional overrides are spelled out (\n, \x1b). Clean text is returned as it is. */
const char *text_visible(Arena *arena, const char *text);
/* The columns that a terminal gives to visible text. */
size_t text_width(const char *text);
/* The length in bytes of the longest start of `text` that fits in `columns`. */
size_t text_fit(const char *text, size_t columns);

/* The words as a command line that a POSIX shell would split back into the same words. */
const char *text_command_line(Arena *arena, int count, char *const *words);

/* "s", unless `count` is 1. */
const char *plural(size_t count);

#endif
