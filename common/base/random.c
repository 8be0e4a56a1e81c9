#include "common/base/random.h"

#include "common/base/exit.h"

#include <inttypes.h>
#include <math.h>
#include <unistd.h>

double random_normal(Random *random)
{
    double radius = sqrt(-2 * log(1 - random_uniform(random)));
    return radius * cos(2 * M_PI * random_uniform(random));
}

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
    if (getentropy(bits, sizeof bits) != 0)
        exit_for_lack_of("random numbers: the system refuses getentropy");
    return arena_format(arena, "%016" PRIx64 "%016" PRIx64, bits[0], bits[1]);
}
