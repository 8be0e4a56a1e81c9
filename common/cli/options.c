#include "common/cli/options.h"

#include "common/base/text.h"
#include "common/base/units.h"
#include "common/cli/manual.h"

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

static const Option *find_option(Arena *arena, const Program *program, const char *name,
                                 void **field, Error *error)
{
    Words names = {0};
    for (const OptionGroup *group = program->groups; group->options; group++) {
        for (const Option *option = group->options; option->name; option++) {
            if (text_equal(name, option->name) || text_equal(name, option->alias)) {
                *field = (char *)group->settings + option->offset;
                return option;
            }
            if (option->help)
                LIST_PUSH(arena, &names, option->name);
        }
    }
    LIST_PUSH(arena, &names, "--help");
    error_choice(error, "flag", name, &names);
    return NULL;
}

/* Reads the option at **cursor, and moves the cursor on if the next word is its value. */
static bool read_option(Arena *arena, const Program *program, char ***cursor, Error *error)
{
    const char *word = **cursor, *equals = strchrnul(word, '=');
    const char *name = arena_slice(arena, word, (size_t)(equals - word));
    const char *value = *equals ? equals + 1 : NULL;
    void *field = NULL;
    const Option *option = find_option(arena, program, name, &field, error);
    if (!option)
        return false;
    if (value && !option->value)
        return error_input(error, "%s takes no value", name);
    if (!value && option->value && !option_value_is_optional(option)) {
        value = *++*cursor;
        if (!value)
            return error_input(error, "%s needs a value: %s %s", name, name, option->value);
    }
    return option->read(arena, value, field, error) || error_locate(error, "%s", name);
}

bool options_parse(Arena *arena, const Program *program, int argc, char **argv,
                   Arguments *arguments, Error *error)
{
    *arguments = (Arguments){0};
    const char *rest = text_command_line(arena, argc - 1, argv + 1);
    arguments->line = arena_format(arena, "%s%s%s", program->name, *rest ? " " : "", rest);
    for (char **word = argv + 1; *word && !arguments->answered; word++) {
        if (text_equal(*word, "--")) {
            while (word[1])
                LIST_PUSH(arena, &arguments->passed_on, *++word);
        } else if (text_equal(*word, "--help") || text_equal(*word, "-h")) {
            manual_print_help(arena, program);
            arguments->answered = true;
        } else if (text_equal(*word, "--manual")) {
            manual_print_page(arena, program);
            arguments->answered = true;
        } else if (text_equal(*word, "--version")) {
            printf("%s %s\n", program->name, BENCH_VERSION);
            arguments->answered = true;
        } else if ((*word)[0] != '-' || !(*word)[1]) {
            LIST_PUSH(arena, &arguments->operands, *word);
        } else if (!read_option(arena, program, &word, error)) {
            return false;
        }
    }
    return true;
}
