#include "reports/text/csv_line.h"

#include "common/base/text.h"
#include "common/base/units.h"

#include <math.h>
#include <string.h>

/* A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. Some
 * also cut lines at semicolons. */
static void put_escaped(const CsvLine *line, const char *text)
{
    text = text_visible(line->arena, text);
    char first = text[strspn(text, " ")];
    bool quoted = strpbrk(text, ",;\"");
    fputs(quoted ? "\"" : "", line->out);
    fputs(first && strchr("=+-@", first) ? "'" : "", line->out);
    for (; *text; text++) {
        if (*text == '"')
            putc('"', line->out);
        putc(*text, line->out);
    }
    fputs(quoted ? "\"" : "", line->out);
}

/* Gives whether the cell still wants its value. */
static bool start_cell(CsvLine *line, const char *prefix, const char *heading)
{
    if (line->started)
        putc(',', line->out);
    line->started = true;
    if (line->headings)
        put_escaped(line, arena_format(line->arena, "%s%s", prefix, heading));
    return !line->headings;
}

void csv_put_text(CsvLine *line, const char *prefix, const char *heading, const char *text)
{
    if (start_cell(line, prefix, heading) && text)
        put_escaped(line, text);
}

void csv_put_number(CsvLine *line, const char *prefix, const char *heading, double number)
{
    if (start_cell(line, prefix, heading) && isfinite(number))
        fputs(format_exact(number).text, line->out);
}
