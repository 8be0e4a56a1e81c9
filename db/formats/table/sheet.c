#include "db/formats/table/sheet.h"

#include "common/base/text.h"
#include "db/formats/io/word.h"
#include "db/formats/table/cell.h"

#include <string.h>

enum { MOST_LINES_TRIED = 200, LONGEST_LINE_TRIED = 64 * 1024 };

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
                 heading_has(&heading, TEXTS("name", "benchmark", "size", "before", "after"));
    }
    return count;
}

/* "ms" or "(ms)" */
static bool is_unit(const char *cell)
{
    Unit unit;
    char bare[32];
    cell += strspn(cell, "([");
    return word_copy((Word){cell, strcspn(cell, ")]")}, bare, sizeof bare) &&
           unit_parse(bare, &unit);
}

/* A second row of headings, which gives the first one's units. */
static bool is_unit_row(const Words *cells)
{
    bool has_unit = false;
    LIST_EACH (text, cells) {
        Cell cell = cell_parse(*text, DECIMAL_UNKNOWN);
        if (cell_is_numeric(&cell))
            return false;
        has_unit |= is_unit(*text);
    }
    return has_unit;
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
    return trial->filled > 1 || telling ? (rows + telling) * trial->filled : 0;
}

/* Of two lines in a row that do equally well, the first is a title. But a row of units belongs to
 * the line above it. */
static bool outranks(const Trial *trial, size_t points, const Header *best, size_t best_points)
{
    if (!best_points || best->delimiter != trial->header.delimiter ||
        trial[-1].header.line != best->line)
        return points > best_points;
    bool gives_units = trial[-1].filled > 1 &&
                       trial[-1].header.headings.count == trial->header.headings.count &&
                       trial->filled <= trial[-1].filled && is_unit_row(&trial->header.headings);
    return points >= best_points && !gives_units;
}

bool sheet_find(const Reader *reader, Header *header)
{
    const Words *lines = &reader->head->lines;
    size_t best = 0;
    for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
        Trial trials[MOST_LINES_TRIED], *end = trials;
        for (size_t i = 0; i < lines->count && end < trials + MOST_LINES_TRIED; i++)
            if (*lines->items[i] && strlen(lines->items[i]) <= LONGEST_LINE_TRIED)
                *end++ = try_line(reader, i, *delimiter);
        for (const Trial *trial = trials; trial < end; trial++) {
            size_t points = score(reader->arena, trial, end);
            if (outranks(trial, points, header, best)) {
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
        if (is_unit(record_cell(units, i)) && !*heading_parse(arena, headings->items[i]).unit.base)
            headings->items[i] = arena_format(arena, "%s %s", headings->items[i], units->items[i]);
}

/* A comment, a footer, the title of a section, or a sum of the other rows. */
static bool is_remark(const Words *cells, const Words *headings)
{
    const char *first = cells->items[0];
    if (record_is_total(cells) || text_starts_with(first, "# "))
        return true;
    return *first && record_filled(cells) == 1 && record_filled(headings) > 1 &&
           (cells->count < headings->count || cell_parse(first, DECIMAL_POINT).kind == CELL_TEXT);
}

static bool add_row(Reader *reader, Sheet *sheet, const Words *cells)
{
    Words *headings = &sheet->header.headings;
    if (sheet->header.delimiter == MARKDOWN && sheet->rows.count && record_is_rule(cells))
        return reader_fail(reader, "a second table starts here: put each in a file of its own");
    if (header_is_repeated(&sheet->header, cells))
        return true;
    bool is_cut_off = input_line_is_unfinished(reader->input) && cells->count < headings->count &&
                      !strchr(cells->items[0], ' ');
    if (is_remark(cells, headings) && !is_cut_off)
        return record_pass_by(reader, cells);
    if (!sheet->rows.count && is_unit_row(cells))
        add_units(reader->arena, headings, cells);
    else
        LIST_PUSH(reader->arena, &sheet->rows,
                  (SheetRow){*cells, input_line_number(reader->input)});
    return record_check(reader, cells, headings->count);
}

Sheet sheet_open(Reader *reader)
{
    Sheet sheet = {0};
    sheet_find(reader, &sheet.header);
    header_skip(reader, &sheet.header);
    return sheet;
}

bool sheet_read(Reader *reader, Sheet *sheet, size_t most_rows)
{
    for (Words cells; sheet->rows.count < most_rows &&
                      record_read(reader, reader->arena, sheet->header.delimiter, &cells);)
        if (!add_row(reader, sheet, &cells))
            return false;
    return !reader->error->code;
}
