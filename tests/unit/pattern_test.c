#include "tests/unit/support.h"

#include "common/base/pattern.h"

TEST(a_replacement_is_taken_literally)
{
    Pattern *pattern = pattern_new("(o)", &(Error){0});
    assert_string_equal(pattern_replace(arena, pattern, "fog", "$1\\n$"), "f$1\\n$g");
    assert_string_equal(pattern_replace(arena, pattern, "loop", ""), "lp");
    pattern_free(pattern);
}

TEST(a_name_that_is_not_utf8_is_matched_as_it_is_shown)
{
    Pattern *pattern = pattern_new("loop$", &(Error){0});
    assert_true(pattern_matches(pattern, "\xff/loop"));
    assert_false(pattern_matches(pattern, "\xff/simd"));
    assert_string_equal(pattern_replace(arena, pattern, "\xff/loop", "k"), "\\xff/k");
    pattern_free(pattern);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_replacement_is_taken_literally),
        CASE(a_name_that_is_not_utf8_is_matched_as_it_is_shown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
