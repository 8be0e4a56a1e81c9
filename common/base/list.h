/* Growable arrays whose items live in an arena. A zeroed list is empty. */
#ifndef COMMON_BASE_LIST_H
#define COMMON_BASE_LIST_H

#include "common/base/map.h"
#include "common/base/memory.h"

#include <stdbool.h>

#define LIST(Type)              \
    struct {                    \
        Type *items;            \
        size_t count, capacity; \
    }

/* Growing moves the items: keep indices, or a list of pointers, across a push. */
#define LIST_PUSH(arena, list, ...)                                                       \
    do {                                                                                  \
        (list)->items = list_grow(arena, (list)->items, (list)->count, &(list)->capacity, \
                                  sizeof(__typeof__(*(list)->items)));                    \
        (list)->items[(list)->count] = (__VA_ARGS__);                                     \
        (list)->count++;                                                                  \
    } while (0)

/* `item` points to each item in turn. */
#define LIST_EACH(item, list)                              \
    for (__typeof__(*(list)->items) *item = (list)->items; \
         (list)->count && item < (list)->items + (list)->count; item++)

/* Pushes each item of `more`, which must be another list. */
#define LIST_APPEND(arena, list, more)         \
    do {                                       \
        LIST_EACH (appended, more)             \
            LIST_PUSH(arena, list, *appended); \
    } while (0)

/* Returns `items`, or a copy of them with room for one more. */
void *list_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size)
    __attribute__((returns_nonnull));

typedef LIST(const char *) Words;

bool words_contain(const Words *words, const char *word);
bool words_contain_in_any_case(const Words *words, const char *word);
/* Makes each word a key of `set`. The words are not copied. */
void words_add_to_set(Arena *arena, const Words *words, Map *set);
/* The first word of `b` that `a` has too, or NULL. */
const char *words_first_in_common(Arena *arena, const Words *a, const Words *b);
/* What a mistyped word may have been: the first choice that starts with it, or else the one that
 * takes the fewest edits to reach. NULL if that is more than `most_edits`. */
const char *words_nearest(const Words *choices, const char *word, size_t most_edits);
/* Adds a copy of `word`, unless the list has it already. */
void words_add_once(Arena *arena, Words *words, const char *word);
/* Cuts `text` at each `separator`. Spaces around a word are dropped; empty words are kept. */
Words words_split(Arena *arena, const char *text, char separator);
const char *words_join(Arena *arena, const Words *words, const char *separator);

#endif
