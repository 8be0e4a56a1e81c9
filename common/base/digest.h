/* A 128-bit hash of some bytes, for telling contents apart. It is not cryptographic. The only
 * module that uses xxHash. */
#ifndef COMMON_BASE_DIGEST_H
#define COMMON_BASE_DIGEST_H

#include "common/base/units.h"

#include <stddef.h>
#include <stdint.h>

/* Start from {0}. Each part is hashed by itself, so "ab", "c" differs from "a", "bc". */
typedef struct {
    uint64_t lanes[2];
} Digest;

void digest_add(Digest *digest, const void *bytes, size_t count);
void digest_add_text(Digest *digest, const char *text);
/* False if the file cannot be read. */
bool digest_add_file(Digest *digest, const char *path);

bool digest_equal(Digest a, Digest b);
Figure digest_text(Digest digest);

#endif
