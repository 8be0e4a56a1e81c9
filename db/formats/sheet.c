#include "db/formats/sheet.h"

#include "common/text.h"
#include "db/formats/cell.h"

#include <string.h>

enum { MOST_LINES_TRIED = 200 };

/* One line of the head, under one delimiter. */
typedef struct {
    Header header;
    size_t filled;
    bool has_number, could_be_header;
} Trial;

static Trial try_line(const Reader *reader, size_t index, char delimiter)
{
    const char *line = reader->head->lines.items[index];
    Words cells = record_split(reader->arena, line, delimiter);
    Trial trial = {{index, delimiter, cells}, record_filled(&cells), false, true};
    LIST_EACH (text, &cells) {
        Cell cell = cell_parse(*text, DECIMAL_UNKNOWN);
        trial.has_number |= cell_is_numeric(&cell);
        if (**text && (cell_is_numeric(&cell) || cell.kind == CELL_MISSING) &&
            !words_contain(&reader->hints->columns, *text))
            trial.could_be_header = false;
    }
    trial.could_be_header &= trial.filled && cells.count <= MOST_COLUMNS && !record_is_rule(&cells);
    return trial;
}

static size_t count_telling_headings(Arena *arena, const Words *headings)
{
    size_t count = 0;
    LIST_EACH (text, headings) {
        Heading heading = heading_parse(arena, *text);
        count += *heading.unit.base || heading_names_time(&heading) ||
                 heading_has(&heading, WORDS("name", "benchmark", "size", "before", "after"));
    }
    return count;
}

static bool is_unit_row(const Words *cells)
{
    LIST_EACH (cell, cells) {
        Unit unit;
        char bare[32] = "";
        size_t start = strspn(*cell, "(["), length = strcspn(*cell + start, ")]");
        if (length >= sizeof bare ||
            (length && !unit_parse(memcpy(bare, *cell + start, length), &unit)))
            return false;
    }
    return true;
}

/* The cells that this line would head. Headings that say something break a tie with a title. */
static size_t score(Arena *arena, const Trial *trial, const Trial *end)
{
    const Words *headings = &trial->header.headings;
    size_t rows = 0;
    if (!trial->could_be_header)
        return 0;
    for (const Trial *below = trial + 1; below < end; below++)
        rows += below->has_number && below->filled <= headings->count &&
                (below->header.headings.count == headings->count ||
                 (below->filled > 1 && below->filled == trial->filled));
    size_t telling = rows ? count_telling_headings(arena, headings) : 0;
    bool under_headings = trial->header.line && is_unit_row(headings);
    return rows && !under_headings && (trial->filled > 1 || telling)
               ? (rows + telling) * trial->filled
               : 0;
}

bool sheet_find(const Reader *reader, Header *header)
{
    const Words *lines = &reader->head->lines;
    size_t best = 0;
    for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
        Trial trials[MOST_LINES_TRIED], *end = trials;
        for (size_t i = 0; i < lines->count && end < trials + MOST_LINES_TRIED; i++)
            if (*lines->items[i] && strlen(lines->items[i]) <= LONGEST_LINE_BYTES)
                *end++ = try_line(reader, i, *delimiter);
        for (const Trial *trial = trials; trial < end; trial++) {
            size_t points = score(reader->arena, trial, end);
            if (points > best || (points && points == best && *delimiter == header->delimiter &&
                                  trial[-1].header.line == header->line)) {
                best = points;
                *header = trial->header;
            }
        }
    }
    return best;
}

static void add_units(Arena *arena, Words *headings, const Words *units)
{
    for (size_t i = 0; i < headings->count; i++)
        if (*record_cell(units, i))
            headings->items[i] = arena_format(arena, "%s %s", headings->items[i], units->items[i]);
}

/* A comment, a footer, or a sum of the other rows. */
static bool is_remark(const Words *cells, const Words *headings)
{
    const char *first = cells->items[0];
    if (word_is_among(first, WORDS("total", "totals", "geomean")) || text_starts_with(first, "# "))
        return true;
    return *first && record_filled(cells) == 1 && record_filled(headings) > 1 &&
           (cells->count < headings->count || strchr(first, ' '));
}

static bool add_row(Reader *reader, Sheet *sheet, const Words *cells)
{
    Words *headings = &sheet->header.headings;
    size_t line = input_line_number(reader->input);
    bool is_markdown = sheet->header.delimiter == MARKDOWN;
    if (is_markdown && record_is_rule(cells))
        return !sheet->rows.count ||
               reader_fail(reader, "a second table starts here: put each in a file of its own");
    if (header_is_repeated(&sheet->header, cells))
        return true;
    bool could_be_cut = input_line_is_unfinished(reader->input) && !strchr(cells->items[0], ' ');
    if (is_remark(cells, headings) && !(could_be_cut && cells->count < headings->count)) {
        if (!is_markdown || cells->count > 1) /* text around a Markdown table is to be expected */
            reader_warn(reader, "line %zu was not read as a result: '%.*s'", line,
                        (int)text_fit(cells->items[0], 40), cells->items[0]);
        return true;
    }
    if (!sheet->rows.count && is_unit_row(cells))
        add_units(reader->arena, headings, cells);
    else
        LIST_PUSH(reader->arena, &sheet->rows, (SheetRow){*cells, line});
    return record_check(reader, cells, headings->count);
}

bool sheet_read(Reader *reader, Sheet *sheet)
{
    *sheet = (Sheet){0};
    sheet_find(reader, &sheet->header);
    header_skip(reader, &sheet->header);
    for (Words cells; record_read(reader, reader->arena, sheet->header.delimiter, &cells);)
        if (!add_row(reader, sheet, &cells))
            return false;
    return !reader->error->code;
}
