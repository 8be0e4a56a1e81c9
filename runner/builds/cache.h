/* Compiled objects, kept between runs under $XDG_CACHE_HOME/bench-compare, or ~/.cache. Any number
 * of programs may use it at once, and it may be deleted at any time. */
#ifndef RUNNER_BUILDS_CACHE_H
#define RUNNER_BUILDS_CACHE_H

#include "common/base/digest.h"
#include "common/base/memory.h"

/* Copies the object with this key to `path`, if the cache has it. */
bool cache_fetch(Arena *arena, Digest key, const char *path);
/* Keeps a copy, if it can, and drops objects that have not been used for a month. */
void cache_keep(Arena *arena, Digest key, const char *path);

#endif
