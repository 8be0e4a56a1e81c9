#include "common/base/pattern.h"

#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { DFA_WORKSPACE_INTS = 4096 };

struct Pattern {
    pcre2_code *code;
    pcre2_code *dfa_code; /* the same, but for valid UTF-8 only, which is all that the DFA takes */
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
    pcre2_code *code = compile(expression, PCRE2_MATCH_INVALID_UTF, error);
    if (!code)
        return NULL;
    Pattern *pattern = memory_new(1, sizeof *pattern);
    *pattern = (Pattern){code, compile(expression, 0, error), pcre2_match_data_create(1, NULL)};
    return pattern;
}

void pattern_free(Pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_match_data_free(pattern->match);
    pcre2_code_free(pattern->dfa_code);
    pcre2_code_free(pattern->code);
    free(pattern);
}

/* PCRE2 gives up on a pattern that backtracks too much, such as ^(\w+)*$|x. That is not a "no", and
 * would hide a row from the gate. Its other matcher lacks back references, but never backtracks. */
bool pattern_matches(Pattern *pattern, const char *text)
{
    if (!pattern)
        return true;
    int status = pcre2_match(pattern->code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0, 0,
                             pattern->match, NULL);
    if (status < 0 && status != PCRE2_ERROR_NOMATCH) {
        int workspace[DFA_WORKSPACE_INTS];
        status = pcre2_dfa_match(pattern->dfa_code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0,
                                 PCRE2_DFA_SHORTEST, pattern->match, NULL, workspace,
                                 COUNT_OF(workspace));
    }
    return status >= 0;
}

const char *pattern_replace(Arena *arena, Pattern *pattern, const char *text,
                            const char *replacement)
{
    uint32_t options =
        PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_LITERAL | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH;
    for (PCRE2_SIZE size = 1;;) { /* the first try finds the size */
        char *result = arena_array(arena, size, 1);
        int status = pcre2_substitute(pattern->code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0,
                                      options, pattern->match, NULL, (PCRE2_SPTR)replacement,
                                      PCRE2_ZERO_TERMINATED, (PCRE2_UCHAR *)result, &size);
        if (status != PCRE2_ERROR_NOMEMORY)
            return status < 0 ? text : result;
    }
}
