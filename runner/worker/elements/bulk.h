/* Passes over the host's copies of buffers, on several cores. On one core they would take longer
 * than timing a large case does. No result depends on how many cores there are. */
#ifndef RUNNER_WORKER_ELEMENTS_BULK_H
#define RUNNER_WORKER_ELEMENTS_BULK_H

#include "common/base/digest.h"
#include "runner/worker/elements/elements.h"

typedef void PieceWork(void *context, size_t first, size_t count);
/* Cuts `count` things into pieces of `piece`, and does the work on each. */
void bulk_for(size_t count, size_t piece, PieceWork *work, void *context);

void bulk_copy(void *to, const void *from, size_t bytes);
void bulk_set(void *memory, int byte, size_t bytes);
bool bulk_equal(const void *a, const void *b, size_t bytes);
void bulk_digest(Digest *digest, const void *memory, size_t bytes);

typedef struct {
    size_t first_mismatch; /* or the count */
    bool reals_differ;     /* in any bit */
    OutputError error;     /* if it is wanted: it takes a slow pass of its own */
} Agreement;

Agreement bulk_compare(BenchType type, const void *actual, const void *wanted, size_t count,
                       Tolerance tolerance, bool wants_error);

#endif
