#include "common/cli/options.h"

#include "common/base/text.h"
#include "common/base/units.h"

#include <ctype.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_COUNT = 1000000000 };

bool option_flag(UNUSED Arena *arena, UNUSED const char *text, void *field, UNUSED Error *error)
{
    *(bool *)field = true;
    return true;
}

bool option_text(UNUSED Arena *arena, const char *text, void *field, Error *error)
{
    *(const char **)field = text;
    return *text || error_input(error, "the value is empty");
}

bool option_repeat(Arena *arena, const char *text, void *field, UNUSED Error *error)
{
    LIST_PUSH(arena, (Words *)field, text);
    return true;
}

bool option_commas(Arena *arena, const char *text, void *field, Error *error)
{
    Words given = words_split(arena, text, ','), *words = field;
    *words = (Words){0};
    LIST_EACH (word, &given) {
        if (!**word)
            return error_input(error, "'%s' has an empty item", text);
        if (words_contain(words, *word))
            return error_input(error, "'%s' is given twice", *word);
        LIST_PUSH(arena, words, *word);
    }
    return true;
}

bool option_whole(UNUSED Arena *arena, const char *text, void *field, Error *error)
{
    char *end;
    errno = 0;
    *(uint64_t *)field = strtoull(text, &end, 10);
    return (isdigit((unsigned char)*text) && !*end && !errno) ||
           error_input(error, "'%s' is not a whole number of 0 or more", text);
}

bool option_count(Arena *arena, const char *text, void *field, Error *error)
{
    uint64_t count;
    Error ignored = {0};
    if (!option_whole(arena, text, &count, &ignored) || count < 1 || count > LARGEST_COUNT)
        return error_input(error, "'%s' is not a whole number from 1 to %d", text, LARGEST_COUNT);
    *(size_t *)field = count;
    return true;
}

bool option_seconds(UNUSED Arena *arena, const char *text, void *field, Error *error)
{
    return parse_seconds(text, field) ||
           error_input(error, "'%s' is not a time above zero, such as 2, 200ms or 5m", text);
}

bool option_percent(UNUSED Arena *arena, const char *text, void *field, Error *error)
{
    return parse_percent(text, field) ||
           error_input(error, "'%s' is not a percentage, such as 5%%", text);
}

bool option_choose(const char *text, const char *const *choices, int *index, Error *error)
{
    Words words = {.items = (const char **)choices};
    for (; choices[words.count]; words.count++) {
        if (text_equal(text, choices[words.count])) {
            *index = (int)words.count;
            return true;
        }
    }
    return error_choice(error, "value", text, &words);
}

bool option_value_is_optional(const Option *option)
{
    return option->value && text_starts_with(option->value, "[=");
}
