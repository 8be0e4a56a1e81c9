/* A hash table from text to pointers, living in an arena. A zeroed map is empty. */
#ifndef COMMON_BASE_MAP_H
#define COMMON_BASE_MAP_H

#include "common/base/memory.h"

#include <stdint.h>

typedef struct {
    struct MapEntry *entries;
    size_t count, capacity;
} Map;

/* The value stored under `key`, or NULL. */
void *map_get(const Map *map, const char *key);
/* Adds or replaces. The key is not copied, and must outlive the map. */
void map_put(Arena *arena, Map *map, const char *key, void *value);

/* Stored names and seeded inputs are made from it, so its values must not change. */
uint64_t hash_text(const char *text);

#endif
