/* A trend as one line of block characters. */
#ifndef REPORTS_HISTORY_SPARKLINE_H
#define REPORTS_HISTORY_SPARKLINE_H

#include "common/model/history.h"

/* One column, which stands for one or more of the machine's points. */
typedef struct {
    const char *symbol; /* their median; × where they failed, and · where they have no value */
    Verdict verdict;    /* of a change that begins in it, or a failure; else VERDICT_SAME */
} Spark;
typedef LIST(Spark) Sparks;

/* At most `width` columns, which is two or more. The last is always the newest point alone. */
Sparks sparkline_draw(Arena *arena, const Trend *trend, size_t width);

#endif
