#include "common/base/list.h"

#include "common/base/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

void *list_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (count < *capacity)
        return items;
    *capacity = count ? 2 * count : 2;
    void *grown = arena_array(arena, *capacity, item_size);
    return count ? memcpy(grown, items, count * item_size) : grown;
}

bool words_contain(const Words *words, const char *word)
{
    LIST_EACH (each, words)
        if (text_equal(*each, word))
            return true;
    return false;
}

bool words_contain_in_any_case(const Words *words, const char *word)
{
    LIST_EACH (each, words)
        if (strcasecmp(*each, word) == 0)
            return true;
    return false;
}

void words_add_to_set(Arena *arena, const Words *words, Map *set)
{
    LIST_EACH (word, words)
        map_put(arena, set, *word, word);
}

const char *words_first_in_common(Arena *arena, const Words *a, const Words *b)
{
    Map known = {0};
    words_add_to_set(arena, a, &known);
    LIST_EACH (word, b)
        if (map_get(&known, *word))
            return *word;
    return NULL;
}

void words_add_once(Arena *arena, Words *words, const char *word)
{
    if (!words_contain(words, word))
        LIST_PUSH(arena, words, arena_text(arena, word));
}

Words words_split(Arena *arena, const char *text, char separator)
{
    Words words = {0};
    for (;;) {
        const char *end = strchrnul(text, separator);
        LIST_PUSH(arena, &words, text_trim(arena_slice(arena, text, (size_t)(end - text))));
        if (!*end)
            return words;
        text = end + 1;
    }
}

const char *words_join(Arena *arena, const Words *words, const char *separator)
{
    Text joined = text_new(arena);
    LIST_EACH (word, words) {
        if (word != words->items)
            text_add(&joined, separator);
        text_add(&joined, *word);
    }
    return joined.bytes;
}

enum { LONGEST_GUESS = 64, SHORTEST_START = 4 };

/* Levenshtein's distance, blind to letter case, over at most LONGEST_GUESS bytes of each word. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t row[LONGEST_GUESS + 1];
    size_t length = strnlen(b, LONGEST_GUESS);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; i < LONGEST_GUESS && a[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            bool differ = tolower((unsigned char)a[i]) != tolower((unsigned char)b[j - 1]);
            size_t replace = diagonal + differ;
            size_t insert = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
            diagonal = row[j];
            row[j] = replace < insert ? replace : insert;
        }
    }
    return row[length];
}

const char *words_nearest(const Words *choices, const char *word, size_t most_edits)
{
    const char *best = NULL;
    size_t best_distance = most_edits + 1;
    LIST_EACH (choice, choices) {
        bool is_start = strlen(word) >= SHORTEST_START && text_starts_with(*choice, word);
        size_t distance = is_start ? 0 : edit_distance(word, *choice);
        if (distance < best_distance) {
            best = *choice;
            best_distance = distance;
        }
    }
    return best;
}
