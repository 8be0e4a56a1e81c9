/* Regular expressions in Perl's syntax, for filters. The only module that uses PCRE2. */
#ifndef COMMON_BASE_PATTERN_H
#define COMMON_BASE_PATTERN_H

#include "common/base/error.h"

/* Not thread-safe: a pattern holds its own scratch space. */
typedef struct Pattern Pattern;

Pattern *pattern_new(const char *expression, Error *error);
void pattern_free(Pattern *pattern);

/* Whether the pattern occurs anywhere in `text`. A NULL pattern occurs in everything. */
bool pattern_matches(Pattern *pattern, const char *text);
/* `text` with each match replaced by `replacement`, taken literally. */
const char *pattern_replace(Arena *arena, Pattern *pattern, const char *text,
                            const char *replacement);

#endif
