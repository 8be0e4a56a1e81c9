#include "common/pattern.h"

#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

struct Pattern {
    pcre2_code *code;
    pcre2_match_data *match;
};

Pattern *pattern_new(const char *expression, Error *error)
{
    int fault;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)expression, PCRE2_ZERO_TERMINATED,
                                     PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, &fault, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR reason[256];
        pcre2_get_error_message(fault, reason, sizeof reason);
        error_input(error, "'%s' is not a regular expression: %s (at character %zu)", expression,
                    (const char *)reason, offset + 1);
        return NULL;
    }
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

bool pattern_matches(Pattern *pattern, const char *text)
{
    return !pattern || pcre2_match(pattern->code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0, 0,
                                   pattern->match, NULL) >= 0;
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
