#include "tests/unit/support.h"

#include "common/base/units.h"
#include "db/formats/table/cell.h"

#include <stdio.h>
#include <stdlib.h>

TEST(headings_give_their_unit_and_their_other_words)
{
    const struct {
        const char *text, *words, *base;
        double scale;
    } headings[] = {
        {"avgTimeMs", "avg time", "s", 1e-3},
        {"AVGTIMEMS", "avgtime", "s", 1e-3},
        {"Time in µs", "time", "s", 1e-6},
        {"time_usec_median", "time median", "s", 1e-6},
        {"Time / s", "time", "s", 1},
        {"ms_per_iter", "", "s", 1e-3},
        {"Latency [nanoseconds]", "latency", "s", 1e-9},
        {"BW (GiB/s)", "bw", "B/s", 1073741824},
        {"link Gb/s", "link", "B/s", 125e6},
        {"read_gbps", "read", "B/s", 1e9},
        {"TFLOPS", "", "FLOP/s", 1e12},
        {"Mitems/s", "", "1/s", 1e6},
        {"Mrays/s", "", "mrays/s", 1},
        {"items", "items", "", 1},
        {"numSMs", "num sms", "", 1},
        {"S", "s", "", 1},
    };
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        Heading heading = heading_parse(arena, headings[i].text);
        assert_string_equal(words_join(arena, &heading.words, " "), headings[i].words);
        assert_string_equal(heading.unit.base, headings[i].base);
        assert_near(heading.unit.scale, headings[i].scale, 1e-15);
    }
}

TEST(cells_that_show_their_decimal_mark_need_no_help)
{
    const struct {
        const char *text;
        double number;
    } cells[] = {{"1,234.5", 1234.5},    {"1.234,5", 1234.5},
                 {"0,125", 0.125},       {"1234,567", 1234.567},
                 {"1.234.567", 1234567}, {"12,34,567", 1234567},
                 {"1 234", 1234},        {"1,234E-3", 1.234e-3},
                 {"−2.5", -2.5},         {".5", 0.5}};
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        for (Decimal decimal = DECIMAL_UNKNOWN; decimal <= DECIMAL_COMMA; decimal++) {
            Cell cell = cell_parse(cells[i].text, decimal);
            assert_int_equal(cell.kind, CELL_NUMBER);
            assert_near(cell.number, cells[i].number, 1e-15);
        }
    }
}

TEST(what_only_starts_like_a_number_is_text)
{
    const char *texts[] = {"1.2.3",      "1,23,4", "128 x 128", "3 apples",
                           "2026-03-01", "0x10",   "1e999",     "1 23"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_int_equal(cell_parse(texts[i], DECIMAL_UNKNOWN).kind, CELL_TEXT);
}

static void check_against_strtod(const char *text)
{
    double number;
    if (!parse_number(text, &number) || number != strtod(text, NULL))
        fail_msg("%s was read as %.17g", text, number);
}

/* One in about two thousand of these rounds to a point midway between two doubles. */
TEST(numbers_are_read_to_the_bit_as_strtod_reads_them)
{
    Random random = {1};
    for (int i = 0; i < 200000; i++) {
        char text[64];
        unsigned long long digits = random_next(&random) >> (random_next(&random) % 20);
        snprintf(text, sizeof text, "%llue%d", digits, (int)(random_next(&random) % 60) - 30);
        check_against_strtod(text);
    }
    check_against_strtod("9007199254740993");
    check_against_strtod("0.000000000000000000000000000001234");
    check_against_strtod("12.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(headings_give_their_unit_and_their_other_words),
        CASE(cells_that_show_their_decimal_mark_need_no_help),
        CASE(what_only_starts_like_a_number_is_text),
        CASE(numbers_are_read_to_the_bit_as_strtod_reads_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
