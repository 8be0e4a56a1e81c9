#include "reports/xlsx/workbook.h"
#include "tests/unit/support.h"

#include <stdlib.h>
#include <unistd.h>

enum { EXCEL_LINES = 1048576 };

/* A table of so many lines. Only the first and the last few have a cell, which keeps it quick. */
static bool is_cut(Arena *arena, uint32_t lines)
{
    char path[] = "/tmp/workbook-XXXXXX";
    close(mkstemp(path));
    Error error = {0};
    Workbook *book = workbook_begin(arena, path, &error);
    assert_non_null(book);
    Sheet *sheet = sheet_new(book, "Long");
    for (uint32_t line = 0; line < lines; line++) {
        if (!line || line > EXCEL_LINES - 5) {
            sheet_text(sheet, STYLE_PLAIN, "name");
            sheet_number(sheet, STYLE_PLAIN, line);
            sheet_formula(sheet, STYLE_PLAIN, "=1", 1);
        }
        sheet_end_line(sheet);
    }
    sheet_make_table(sheet, 1);
    workbook_end(book, &error);
    unlink(path);
    assert_string_equal(error.message, "");
    return sheet->is_cut;
}

TEST(a_sheet_that_is_too_long_is_cut_and_still_written)
{
    assert_false(is_cut(arena, EXCEL_LINES - 1));
    assert_true(is_cut(arena, EXCEL_LINES));
    assert_true(is_cut(arena, EXCEL_LINES + 3));
}

int main(void)
{
    const struct CMUnitTest tests[] = {CASE(a_sheet_that_is_too_long_is_cut_and_still_written)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
