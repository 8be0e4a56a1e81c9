/* A file or pipe as a stream of UTF-8 text with \n line ends, however it was saved, and
 * gzipped or not. The only module that uses zlib. */
#ifndef DB_FORMATS_IO_INPUT_H
#define DB_FORMATS_IO_INPUT_H

#include "common/base/error.h"

enum { LONGEST_LINE_BYTES = 1 << 20 };

typedef struct Input Input;

/* Reads from the descriptor, which stays the caller's. Faults go to `error`, and end the text.
 * Without an `encoding` or a byte-order mark it is UTF-8, in which a stray byte is Windows-1252. */
Input *input_new(int file, const char *encoding, Error *error);
/* Whether it has had such bytes. */
bool input_has_guessed(const Input *input);
void input_free(Input *input);

/* The text that comes next, terminated: at least `wanted` bytes, unless it ends sooner. */
const char *input_peek(Input *input, size_t wanted, size_t *length);
/* Moves past text that input_peek has shown. */
void input_skip(Input *input, size_t length);

/* The next line, without its end or colour codes, or NULL. It lasts until the next call. */
char *input_line(Input *input);
/* The line that input_line last gave, or that input_skip stopped in, counting from 1. */
size_t input_line_number(Input *input);
/* Whether the text stopped in the last line, as that of a file that was cut off does. */
bool input_line_is_unfinished(const Input *input);

/* Drops a terminal's escape sequences, in place. */
char *strip_colour(char *line);

#endif
