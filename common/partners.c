#include "common/partners.h"

static const char *alias_of(const Case *c)
{
    return c->alias ? c->alias : c->name;
}

/* The cases of `run` that have no namesake in `other`, by alias. An alias that two of them share
 * could be matched either way, and so maps to nothing. */
static Map index_leftovers(Arena *arena, const Run *run, const Run *other)
{
    Map leftovers = {0}, seen = {0};
    LIST_EACH (c, &run->cases) {
        if (run_find_case(other, (*c)->name))
            continue;
        const char *alias = alias_of(*c);
        map_put(arena, &leftovers, alias, map_get(&seen, alias) ? NULL : *c);
        map_put(arena, &seen, alias, *c);
    }
    return leftovers;
}

Partners partners_find(Arena *arena, const Run *first, const Run *second)
{
    return (Partners){
        {first, second},
        {index_leftovers(arena, first, second), index_leftovers(arena, second, first)}};
}

Case *partner_of(const Partners *partners, int side, const Case *c)
{
    Case *namesake = run_find_case(partners->runs[!side], c->name);
    if (namesake || !map_get(&partners->leftovers[side], alias_of(c)))
        return namesake;
    return map_get(&partners->leftovers[!side], alias_of(c));
}
