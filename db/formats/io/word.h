/* The words of a line, between spaces and tabs, looked at where they lie. */
#ifndef DB_FORMATS_IO_WORD_H
#define DB_FORMATS_IO_WORD_H

#include "common/base/memory.h"

#include <stdbool.h>
#include <string.h>

/* Past the last word, the length is 0 and the start is the end of the line. */
typedef struct {
    const char *start;
    size_t length;
} Word;

static inline Word word_first(const char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    const char *end = text;
    while (*end && *end != ' ' && *end != '\t')
        end++;
    return (Word){text, (size_t)(end - text)};
}

static inline const char *word_end(Word word)
{
    return word.start + word.length;
}

static inline Word word_after(Word word)
{
    return word_first(word_end(word));
}

/* In any letter case. */
static inline bool word_is(Word word, const char *text)
{
    return strlen(text) == word.length && strncasecmp(word.start, text, word.length) == 0;
}

static inline char *word_text(Arena *arena, Word word)
{
    return arena_slice(arena, word.start, word.length);
}

/* Gives false if the word does not fit. */
static inline bool word_copy(Word word, char *text, size_t size)
{
    if (word.length >= size)
        return false;
    memcpy(text, word.start, word.length);
    text[word.length] = '\0';
    return true;
}

#endif
