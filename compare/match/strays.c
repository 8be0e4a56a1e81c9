#include "compare/match/strays.h"

#include "common/base/text.h"

/* How many axes of two cases differ; SIZE_MAX unless they have one benchmark and the same axes. */
static size_t count_differences(const Case *a, const Case *b)
{
    size_t count = 0;
    if (!text_equal(a->benchmark, b->benchmark) || a->axes.count != b->axes.count)
        return SIZE_MAX;
    for (size_t i = 0; i < a->axes.count; i++) {
        if (!text_equal(a->axes.items[i].name, b->axes.items[i].name))
            return SIZE_MAX;
        count += !text_equal(a->axes.items[i].text, b->axes.items[i].text);
    }
    return count;
}

const char *strays_explain(Arena *arena, const Strays *before, const Strays *after)
{
    enum { MOST_CASES_TRIED = 200 };
    Words names = {0};
    for (size_t i = 0; i < before->count && i < MOST_CASES_TRIED; i++) {
        const Case *c = before->items[i], *nearest = NULL;
        size_t fewest = SIZE_MAX;
        for (size_t j = 0; j < after->count && j < MOST_CASES_TRIED; j++) {
            size_t count = count_differences(c, after->items[j]);
            nearest = count < fewest ? after->items[j] : nearest;
            fewest = count < fewest ? count : fewest;
        }
        for (size_t k = 0; nearest && k < c->axes.count; k++)
            if (!text_equal(c->axes.items[k].text, nearest->axes.items[k].text))
                words_add_once(arena, &names, c->axes.items[k].name);
    }
    const char *list = words_join(arena, &names, ",");
    return names.count ? arena_format(arena,
                                      "if what differs is a table's results rather than its "
                                      "settings, give --ignore-columns '%s'",
                                      list)
                       : NULL;
}
