#include "common/base/random.h"

#include <inttypes.h>
#include <time.h>
#include <unistd.h>

void random_shuffle(Random *random, size_t *items, size_t count)
{
    for (; count > 1; count--) {
        size_t chosen = random_next(random) % count, item = items[chosen];
        items[chosen] = items[count - 1];
        items[count - 1] = item;
    }
}

const char *random_uid(Arena *arena)
{
    uint64_t bits[2];
    if (getentropy(bits, sizeof bits) != 0) { /* a sandbox may forbid the call */
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        bits[0] = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
        bits[1] = (uint64_t)getpid() << 40 ^ (uintptr_t)&now;
    }
    return arena_format(arena, "%016" PRIx64 "%016" PRIx64, bits[0], bits[1]);
}
