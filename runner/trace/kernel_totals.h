/* The sums of a trace, kernel by kernel, in bounded memory. Here a kind of copy, or memset, is a
 * kernel too. */
#ifndef RUNNER_TRACE_KERNEL_TOTALS_H
#define RUNNER_TRACE_KERNEL_TOTALS_H

#include "common/base/map.h"
#include "common/base/random.h"
#include "common/model/numbers.h"
#include "common/model/traces.h"
#include "runner/devices/kernel_record.h"

/* Kernels and shapes beyond these many are added up as one. */
enum {
    KERNEL_TOTALS_MOST_SYMBOLS = 10000,
    KERNEL_TOTALS_MOST_SHAPES = 32,
    KERNEL_TOTALS_SAMPLE_SIZE = 500
};

/* Exact, in nanoseconds, but for `sample`, in which every call has the same chance to be. */
typedef struct {
    uint64_t calls, total, least, most;
    Numbers sample;
} Durations;

/* The calls of one shape. */
typedef struct {
    KernelShape shape; /* not known for the rest */
    uint64_t bytes;    /* of each copy or memset */
    uint64_t calls;
    double mean, squares; /* of the distances from the mean; in nanoseconds */
} Stratum;

typedef struct {
    RecordKind kind;
    const char *symbol, *signature;
    const char *name; /* for people; no other kernel has it, once it has been ranked */
    bool is_ranked;
    Random random;
    Durations overall, current;
    LIST(Stratum) strata; /* of this process, as are the two sums below */
    uint64_t bytes, pageable_nanoseconds;
} Kernel;
typedef LIST(Kernel *) Kernels;

/* Start from {.arena = arena}. */
typedef struct {
    Arena *arena;
    Kernels kernels;
    Map by_symbol[RECORD_KINDS], by_signature, by_name;
    uint64_t current_calls;
} KernelTotals;

const Kernel *kernel_totals_add(KernelTotals *totals, const KernelRecord *record);
/* Sorts the kernels, the longest in all first, and settles the names of those that are new. */
void kernel_totals_rank(KernelTotals *totals);
void kernel_totals_start_process(KernelTotals *totals);

#endif
