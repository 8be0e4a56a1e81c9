#include "reports/xlsx/sheets.h"

#include "common/base/text.h"
#include "common/model/numbers.h"
#include "reports/layout/phrases.h"

#include <math.h>

const char *const result_headings[RESULT_COUNT] = {
    "before", "after", "unit", "verdict", "change", "ratio", "95% low", "95% high",
};

/* The prefix suits the lower quartile: large values gain digits, but small ones would lose them. */
static Scale choose_scale(Arena *arena, const Rows *rows)
{
    Numbers sizes = {0};
    LIST_EACH (row, rows) {
        double size = fmin(fabs((*row)->before.value), fabs((*row)->after.value));
        if (size > 0)
            LIST_PUSH(arena, &sizes, size);
    }
    sort_numbers(sizes.items, sizes.count);
    return scale_for(sizes.count ? sizes.items[sizes.count / 4] : 1, rows->items[0]->unit);
}

Source source_new(Arena *arena, const Findings *findings)
{
    Source source = {.arena = arena, .findings = findings};
    Groups units = {0};
    LIST_EACH (comparison, &findings->comparisons)
        LIST_EACH (row, &(*comparison)->rows)
            groups_add(arena, &units, (*row)->unit, *row);
    LIST_EACH (rows, &units.lists) {
        Scale *scale = ARENA_NEW(arena, Scale);
        *scale = choose_scale(arena, *rows);
        map_put(arena, &source.scales, (*rows)->items[0]->unit, scale);
    }
    return source;
}

static Scale scale_of(const Source *source, const char *unit)
{
    const Scale *scale = map_get(&source->scales, unit);
    return scale ? *scale : (Scale){1, ""};
}

double source_scaled(const Source *source, double value, const char *unit)
{
    return value / scale_of(source, unit).divisor;
}

const char *source_unit(const Source *source, const char *unit)
{
    return scale_unit(source->arena, scale_of(source, unit), unit);
}

Style verdict_style(Verdict verdict)
{
    static const Style styles[VERDICT_COUNT] = {
        [VERDICT_FAILED] = STYLE_WORSE,        [VERDICT_REGRESSED] = STYLE_WORSE,
        [VERDICT_IMPROVED] = STYLE_BETTER,     [VERDICT_CHANGED] = STYLE_CHANGED,
        [VERDICT_INCONCLUSIVE] = STYLE_UNSURE,
    };
    return styles[verdict] ? styles[verdict] : STYLE_CENTERED;
}

/* A value in another unit than its row's carries that unit, as text. */
static void put_value(Sheet *sheet, const Source *source, const Row *row, const Measure *measure)
{
    if (isnan(measure->value) || text_equal(measure->series->unit, row->unit))
        sheet_number(sheet, STYLE_VALUE, source_scaled(source, measure->value, row->unit));
    else
        sheet_text(sheet, STYLE_PLAIN, format_value(measure->value, measure->series->unit).text);
}

/* The ratio is estimated from the samples, which no formula over two medians could repeat. */
void put_result(Sheet *sheet, const Source *source, const Row *row)
{
    const char *ratio = sheet_reference(sheet, (uint16_t)(sheet->next.column + RESULT_RATIO));
    put_value(sheet, source, row, &row->before);
    put_value(sheet, source, row, &row->after);
    sheet_text(sheet, STYLE_CENTERED, source_unit(source, row->unit));
    sheet_text(sheet, verdict_style(row->verdict), verdict_word(row->verdict, row->unit));
    sheet_formula(sheet, row->ratio < 0.001 ? STYLE_STEEP_FALL : STYLE_CHANGE,
                  arena_format(source->arena, "=%s-1", ratio), row->ratio - 1);
    sheet_number(sheet, STYLE_RATIO, row->ratio);
    sheet_number(sheet, STYLE_RATIO, row->low);
    sheet_number(sheet, STYLE_RATIO, row->high);
}

void put_result_headings(Sheet *sheet, const char *first)
{
    sheet_text(sheet, STYLE_HEADING, first);
    for (size_t i = 0; i < RESULT_COUNT; i++)
        sheet_text(sheet,
                   i == RESULT_UNIT || i == RESULT_VERDICT ? STYLE_CENTERED_HEADING
                                                           : STYLE_NUMBER_HEADING,
                   result_headings[i]);
    sheet_end_line(sheet);
}

/* A spreadsheet keeps 15 digits, so longer numbers, such as ids, are safer as text. */
void put_number_or_text(Sheet *sheet, const char *text)
{
    double number;
    if (text && parse_number(text, &number) && fabs(number) < 1e15)
        sheet_number(sheet, number == floor(number) ? STYLE_WHOLE : STYLE_PLAIN, number);
    else
        sheet_text(sheet, STYLE_CENTERED, text);
}

size_t result_width(size_t index)
{
    return index == RESULT_UNIT ? 6 : index < RESULT_CHANGE ? 13 : 9;
}

void set_result_widths(Sheet *sheet, size_t first)
{
    sheet_set_width(sheet, 0, first);
    for (size_t i = 0; i < RESULT_COUNT; i++)
        sheet_set_width(sheet, (uint16_t)(1 + i), result_width(i));
}

void put_line(Sheet *sheet, Style style, const char *text)
{
    sheet_text(sheet, style, text);
    sheet_end_line(sheet);
}

size_t wider(size_t width, const char *text)
{
    return text_width(text) > width ? text_width(text) : width;
}
