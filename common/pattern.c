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
