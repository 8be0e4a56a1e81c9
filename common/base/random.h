/* Seeded random numbers, the same on every machine, and globally unique ids. */
#ifndef COMMON_BASE_RANDOM_H
#define COMMON_BASE_RANDOM_H

#include "common/base/memory.h"

#include <stdint.h>

/* SplitMix64. Any state is a good seed. */
typedef struct {
    uint64_t state;
} Random;

static inline uint64_t random_next(Random *random)
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

/* In [0, 1). */
static inline double random_uniform(Random *random)
{
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

/* With a mean of 0 and a standard deviation of 1. */
double random_normal(Random *random);

void random_shuffle(Random *random, size_t *items, size_t count);

/* 128 bits from the system, as hexadecimal. */
const char *random_uid(Arena *arena);

#endif
