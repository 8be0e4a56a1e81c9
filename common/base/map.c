#include "common/base/map.h"

#include <string.h>

typedef struct MapEntry {
    const char *key;
    uint64_t hash;
    void *value;
} MapEntry;

/* FNV-1a, folded so that the low bits, which choose the slot, depend on every byte. */
uint64_t hash_text(const char *text)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3;
    return hash ^ (hash >> 32);
}

static MapEntry *find_slot(const Map *map, const char *key, uint64_t hash)
{
    for (size_t probe = hash;; probe++) {
        MapEntry *entry = &map->entries[probe & (map->capacity - 1)];
        if (!entry->key || (entry->hash == hash && strcmp(entry->key, key) == 0))
            return entry;
    }
}

static void grow(Arena *arena, Map *map)
{
    Map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 16;
    map->entries = arena_array(arena, map->capacity, sizeof(MapEntry));
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *find_slot(map, old.entries[i].key, old.entries[i].hash) = old.entries[i];
}

void *map_get(const Map *map, const char *key)
{
    return map->count ? find_slot(map, key, hash_text(key))->value : NULL;
}

void map_put(Arena *arena, Map *map, const char *key, void *value)
{
    if (4 * map->count >= 3 * map->capacity)
        grow(arena, map);
    uint64_t hash = hash_text(key);
    MapEntry *entry = find_slot(map, key, hash);
    map->count += !entry->key;
    *entry = (MapEntry){key, hash, value};
}
