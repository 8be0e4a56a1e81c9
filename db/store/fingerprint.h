/* The hash by which the parts of a job know each other. Its values are stored, and a shard from
 * one release must meet the same value in another's, so it is part of the database's format and
 * never changes. All other hashing is common/base/digest.h. */
#ifndef DB_STORE_FINGERPRINT_H
#define DB_STORE_FINGERPRINT_H

#include "common/base/units.h"

#include <stddef.h>
#include <stdint.h>

/* Start from {0}. */
typedef struct {
    uint64_t lanes[2];
} Fingerprint;

void fingerprint_add(Fingerprint *fingerprint, const void *bytes, size_t count);
void fingerprint_add_text(Fingerprint *fingerprint, const char *text);
Figure fingerprint_text(Fingerprint fingerprint);

#endif
