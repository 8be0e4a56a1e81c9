#include "db/formats/table/column_sides.h"

#include "common/base/text.h"

#include <string.h>

int side_of_word(const char *word)
{
    if (text_is_among(word, TEXTS("before", "old")))
        return 0;
    return text_is_among(word, TEXTS("after", "new")) ? 1 : NO_SIDE;
}

bool column_compares_sides(const Column *column)
{
    return heading_has(&column->heading, TEXTS("before", "old")) &&
           heading_has(&column->heading, TEXTS("after", "new"));
}

/* The index of the word by which a column of numbers names a side, or the count of its words. */
static size_t find_side_word(const Column *column)
{
    const Words *words = &column->heading.words;
    size_t i = 0;
    while (i < words->count && side_of_word(words->items[i]) == NO_SIDE)
        i++;
    return column->role == ROLE_VALUE || (column->role == ROLE_AXIS && column_holds_numbers(column))
               ? i
               : words->count;
}

/* Whether two headings differ only in the side that they name. */
static bool are_twins(const Column *a, const Column *b)
{
    const Words *x = &a->heading.words, *y = &b->heading.words;
    size_t side = find_side_word(a);
    if (side == x->count || x->count != y->count || side != find_side_word(b))
        return false;
    for (size_t i = 0; i < x->count; i++)
        if (text_equal(x->items[i], y->items[i]) == (i == side))
            return false;
    return true;
}

static bool has_twin(const Columns *columns, const Column *column)
{
    LIST_EACH (other, &columns->all)
        if (are_twins(column, other))
            return true;
    return false;
}

/* Settings have such words too: "new_tokens", or "old_size" and "new_size" left of a time. So a
 * column with no unit needs a twin, unless the table offers nothing better. */
static void mark_side_columns(Columns *columns)
{
    const Column *first_value = NULL;
    bool has_twins = false;
    LIST_EACH (column, &columns->all) {
        has_twins |= has_twin(columns, column);
        if (column->role == ROLE_VALUE && !first_value)
            first_value = column;
    }
    LIST_EACH (column, &columns->all) {
        size_t words = column->heading.words.count;
        bool is_setting =
            first_value && column < first_value && words > 1 && !column->has_fractions;
        column->names_side = find_side_word(column) < words && !column_compares_sides(column) &&
                             (column->role == ROLE_VALUE ||
                              (!is_setting && (!has_twins || has_twin(columns, column))));
    }
}

void columns_take_sides(Reader *reader, Columns *columns)
{
    const char *labels[2] = {NULL, NULL};
    mark_side_columns(columns);
    LIST_EACH (column, &columns->all) {
        size_t i = find_side_word(column);
        if (column->names_side)
            labels[side_of_word(column->heading.words.items[i])] = column->heading.words.items[i];
    }
    if (!labels[0] || !labels[1])
        return;
    LIST_EACH (column, &columns->all) {
        Words *words = &column->heading.words;
        size_t i = find_side_word(column);
        if (column->names_side)
            column->role = ROLE_VALUE;
        if (!reader->hints->wants_sides || column->role != ROLE_VALUE)
            continue;
        if (!column->names_side) {
            column->role = ROLE_IGNORED;
            continue;
        }
        column->side = side_of_word(words->items[i]);
        memmove(words->items + i, words->items + i + 1, (--words->count - i) * sizeof(char *));
    }
    for (size_t i = 0; reader->hints->wants_sides && i < COUNT_OF(labels); i++)
        LIST_PUSH(reader->arena, &columns->sides, labels[i]);
}
