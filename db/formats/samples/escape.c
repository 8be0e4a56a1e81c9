#include "db/formats/samples/escape.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define NOTHING "\\x00"
#define FORMULA_STARTS "=+-@"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Whether reading a cell, which tidies its Unicode, would leave this text's alone. */
static bool is_tidy(Arena *arena, const char *text)
{
    const char *c = text;
    while (*c && (unsigned char)*c < 0x80)
        c++;
    return !*c || (text_visible(arena, c) == c && !strstr(c, BYTE_ORDER_MARK) &&
                   text_equal(text_plain(arena, text), text));
}

/* Some spreadsheets cut lines at semicolons, and then a cell starts there too. */
static bool is_hazard(const char *text, const char *c)
{
    bool starts_cell = c == text || c[-1] == ';';
    return iscntrl((unsigned char)*c) || (*c == '\\' && c[1] == 'x') || (*c == ' ' && !c[1]) ||
           (starts_cell && strchr(FORMULA_STARTS " \"", *c));
}

void escape_add(Text *cell, const char *text, const char *reserved)
{
    bool keeps_unicode = is_tidy(cell->arena, text);
    if (!*text)
        text_add(cell, NOTHING);
    for (const char *c = text; *c; c++) {
        if ((unsigned char)*c >= 0x80 ? !keeps_unicode : is_hazard(text, c) || strchr(reserved, *c))
            text_printf(cell, "\\x%02x", (unsigned char)*c);
        else
            text_add_slice(cell, c, 1);
    }
}

const char *escape_undo(Arena *arena, const char *cell)
{
    char *text = arena_text(arena, cell), *to = text;
    for (const char *c = cell; *c; c++) {
        bool is_escape = c[0] == '\\' && c[1] == 'x' && isxdigit((unsigned char)c[2]) &&
                         isxdigit((unsigned char)c[3]);
        *to++ = (char)(is_escape ? strtol((char[]){c[2], c[3], '\0'}, NULL, 16) : *c);
        c += is_escape ? 3 : 0;
    }
    *to = '\0';
    return text;
}
