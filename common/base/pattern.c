#include "common/base/pattern.h"

#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { DFA_WORKSPACE_INTS = 4096 };

struct Pattern {
    pcre2_code *code;
    pcre2_match_data *match;
};

static size_t characters_in(const char *text, size_t bytes)
{
    size_t count = 0;
    for (size_t i = 0; i < bytes; i++)
        count += (text[i] & 0xc0) != 0x80;
    return count;
}

static pcre2_code *compile(const char *expression, uint32_t options, Error *error)
{
    int fault;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)expression, PCRE2_ZERO_TERMINATED,
                                     PCRE2_UTF | options, &fault, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR reason[256];
        pcre2_get_error_message(fault, reason, sizeof reason);
        error_input(error, "'%s' is not a regular expression: %s (at character %zu)", expression,
                    (const char *)reason, characters_in(expression, offset) + 1);
    }
    return code;
}

Pattern *pattern_new(const char *expression, Error *error)
{
    pcre2_code *code = compile(expression, 0, error);
    if (!code)
        return NULL;
    Pattern *pattern = memory_new(1, sizeof *pattern);
    *pattern = (Pattern){code, pcre2_match_data_create(1, NULL)};
    return pattern;
}

void pattern_free(Pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_match_data_free(pattern->match);
    pcre2_code_free(pattern->code);
    free(pattern);
}

static bool is_not_utf8(int status)
{
    return status <= PCRE2_ERROR_UTF8_ERR1 && status >= PCRE2_ERROR_UTF8_ERR21;
}

/* PCRE2 gives up on a pattern that backtracks too much, such as ^(\w+)*$|x. That is not a "no", and
 * would hide a row from the gate. Its other matcher lacks back references, but never backtracks. */
bool pattern_matches(Pattern *pattern, const char *text)
{
    if (!pattern)
        return true;
    int status = pcre2_match(pattern->code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0, 0,
                             pattern->match, NULL);
    if (is_not_utf8(status)) {
        Arena *scratch = arena_new();
        bool matches = pattern_matches(pattern, text_visible(scratch, text));
        arena_free(scratch);
        return matches;
    }
    if (status < 0 && status != PCRE2_ERROR_NOMATCH) {
        int workspace[DFA_WORKSPACE_INTS];
        status = pcre2_dfa_match(pattern->code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0,
                                 PCRE2_DFA_SHORTEST, pattern->match, NULL, workspace,
                                 COUNT_OF(workspace));
    }
    return status >= 0;
}

const char *pattern_replace(Arena *arena, Pattern *pattern, const char *text,
                            const char *replacement)
{
    Text literal = text_new(arena);
    for (const char *c = replacement; *c; c++)
        text_add_slice(&literal, *c == '$' ? "$$" : c, *c == '$' ? 2 : 1);
    uint32_t options = PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH;
    for (PCRE2_SIZE size = 1;;) { /* the first try finds the size */
        char *result = arena_array(arena, size, 1);
        int status = pcre2_substitute(pattern->code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0,
                                      options, pattern->match, NULL, (PCRE2_SPTR)literal.bytes,
                                      PCRE2_ZERO_TERMINATED, (PCRE2_UCHAR *)result, &size);
        if (is_not_utf8(status))
            return pattern_replace(arena, pattern, text_visible(arena, text),
                                   text_visible(arena, replacement));
        if (status != PCRE2_ERROR_NOMEMORY)
            return status < 0 ? text : result;
    }
}

struct Matches {
    pcre2_code *code;
    pcre2_match_data *match;
    const char *text;
    size_t length, offset;
    uint32_t options;
};

Matches *matches_new(const char *expression, const char *text, Error *error)
{
    pcre2_code *code = compile(expression, PCRE2_MULTILINE | PCRE2_DUPNAMES | PCRE2_UCP, error);
    if (!code)
        return NULL;
    Matches *matches = memory_new(1, sizeof *matches);
    *matches = (Matches){code, pcre2_match_data_create_from_pattern(code, NULL), text, strlen(text),
                         .options = PCRE2_NOTEMPTY};
    return matches;
}

void matches_free(Matches *matches)
{
    if (!matches)
        return;
    pcre2_match_data_free(matches->match);
    pcre2_code_free(matches->code);
    free(matches);
}

bool matches_next(Matches *matches, Error *error)
{
    int status = pcre2_match(matches->code, (PCRE2_SPTR)matches->text, matches->length,
                             matches->offset, matches->options, matches->match, NULL);
    matches->options |= PCRE2_NO_UTF_CHECK; /* the first has checked all of the text */
    if (status < 0) {
        PCRE2_UCHAR reason[256];
        pcre2_get_error_message(status, reason, sizeof reason);
        if (status != PCRE2_ERROR_NOMATCH)
            error_input(error, "the pattern could not be matched: %s", (const char *)reason);
        return false;
    }
    matches->offset = pcre2_get_ovector_pointer(matches->match)[1];
    return true;
}

const char *matches_start(const Matches *matches)
{
    return matches->text + pcre2_get_ovector_pointer(matches->match)[0];
}

/* PCRE2's table is by name. An entry is the group's number in two bytes, and then its name. */
Words matches_group_names(Arena *arena, const Matches *matches)
{
    uint32_t groups, entries, entry_bytes;
    PCRE2_SPTR table;
    pcre2_pattern_info(matches->code, PCRE2_INFO_CAPTURECOUNT, &groups);
    pcre2_pattern_info(matches->code, PCRE2_INFO_NAMECOUNT, &entries);
    pcre2_pattern_info(matches->code, PCRE2_INFO_NAMEENTRYSIZE, &entry_bytes);
    pcre2_pattern_info(matches->code, PCRE2_INFO_NAMETABLE, &table);
    const char **by_number = arena_array(arena, groups + 1, sizeof *by_number);
    for (; entries--; table += entry_bytes)
        by_number[table[0] << 8 | table[1]] = (const char *)table + 2;
    Words names = {0};
    for (uint32_t number = 1; number <= groups; number++)
        if (by_number[number])
            words_add_once(arena, &names, by_number[number]);
    return names;
}

char *matches_group(Arena *arena, const Matches *matches, const char *name)
{
    PCRE2_SIZE size;
    if (pcre2_substring_length_byname(matches->match, (PCRE2_SPTR)name, &size) != 0)
        return NULL;
    char *text = arena_array(arena, ++size, 1);
    pcre2_substring_copy_byname(matches->match, (PCRE2_SPTR)name, (PCRE2_UCHAR *)text, &size);
    return text;
}
