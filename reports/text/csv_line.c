#include "reports/text/csv_line.h"

#include "common/base/text.h"
#include "common/base/units.h"
#include "common/output/csv_cell.h"

#include <math.h>
#include <string.h>

/* A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
static void put_escaped(const CsvLine *line, const char *text)
{
    text = text_visible(line->arena, text);
    char first = text[strspn(text, " ")];
    bool is_formula = first && strchr("=+-@", first);
    csv_cell_write(line->out, is_formula ? arena_format(line->arena, "'%s", text) : text);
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
