/* Regular expressions in Perl's syntax. The only module that uses PCRE2. */
#ifndef COMMON_BASE_PATTERN_H
#define COMMON_BASE_PATTERN_H

#include "common/base/error.h"

/* Not thread-safe: a pattern holds its own scratch space. A text that is not UTF-8 is taken as
 * reports show it, with \xff for such a byte. */
typedef struct Pattern Pattern;

Pattern *pattern_new(const char *expression, Error *error);
void pattern_free(Pattern *pattern);

/* Whether the pattern occurs anywhere in `text`. A NULL pattern occurs in everything. */
bool pattern_matches(Pattern *pattern, const char *text);
/* `text` with each match replaced by `replacement`, taken literally. */
const char *pattern_replace(Arena *arena, Pattern *pattern, const char *text,
                            const char *replacement);

/* The matches of an expression in a text, one after another. ^ and $ match at each line, and \w
 * any letter, such as the µ of µs. */
typedef struct Matches Matches;

/* The text must be UTF-8, and outlive them. */
Matches *matches_new(const char *expression, const char *text, Error *error);
void matches_free(Matches *matches);
/* False after the last, or with an error. */
bool matches_next(Matches *matches, Error *error);
/* Where in the text the present one starts. */
const char *matches_start(const Matches *matches);
/* In the order in which the expression has them. */
Words matches_group_names(Arena *arena, const Matches *matches);
/* NULL if there is no such group, or it took no part in the present match. */
char *matches_group(Arena *arena, const Matches *matches, const char *name);

#endif
