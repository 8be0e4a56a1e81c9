/* Slow samples that one side has and the other lacks. Medians and trimmed means set slow samples
 * aside as noise, but noise strikes both sides; what strikes only one is part of its cost. */
#ifndef COMPARE_STATS_TAILS_H
#define COMPARE_STATS_TAILS_H

#include "common/model/numbers.h"
#include "compare/stats/statistics.h"

#include <stdbool.h>

typedef struct {
    double excess; /* over its process's median */
    size_t side, process;
} Spike;

/* Of both sides. Start from {0}. */
typedef struct {
    LIST(Spike) spikes;
    struct {
        size_t samples, processes;
        double total; /* if every sample were its process's median */
    } sides[2];
} Spikes;

void spikes_add_process(Arena *arena, Spikes *spikes, size_t side, const double *sorted,
                        size_t count);

typedef enum {
    TAIL_NONE,
    TAIL_HINTED,   /* one side has lost much more time, which may well be chance */
    TAIL_POSSIBLE, /* and in several samples, with nothing like them on the other side */
    TAIL_SURE,
} TailKind;

typedef struct {
    TailKind kind;
    size_t side, spikes;
    Estimate cost; /* the log of the factor by which they raise that side's time */
} Tail;

/* A tail that costs less than `threshold` is none. Unless the sides were timed together, a busy
 * machine may have struck one alone, and so it must show in each of several processes. */
Tail tail_find(Spikes *spikes, bool is_paired, double threshold);

#endif
