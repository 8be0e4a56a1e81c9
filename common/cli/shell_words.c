#include "common/cli/shell_words.h"

#include "common/base/text.h"

#include <string.h>

#define SPACES " \t\n\v\f\r"

bool shell_words_add(Arena *arena, const char *line, Words *words, Error *error)
{
    for (const char *c = line; *(c += strspn(c, SPACES));) {
        Text word = text_new(arena);
        char quote = '\0';
        for (; *c && (quote || !strchr(SPACES, *c)); c++) {
            if (quote ? *c == quote : *c == '\'' || *c == '"') {
                quote = (char)(quote ? '\0' : *c);
                continue;
            }
            c += *c == '\\' && c[1] && quote != '\'';
            text_add_slice(&word, c, 1);
        }
        if (quote)
            return error_input(error, "a %c is not closed in: %s", quote, line);
        LIST_PUSH(arena, words, word.bytes);
    }
    return true;
}
