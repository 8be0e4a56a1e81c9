/* Labels in host memory, of whichever type the case has. */
#ifndef LABELS_H
#define LABELS_H

#include "problem.h"

typedef struct {
    LabelType type;
    void *values;
} Labels;

static inline Labels labels_in(BenchCase *c, const char *buffer)
{
    return (Labels){regions_of(c)->type, bench_data(c, buffer)};
}

static inline uint32_t labels_get(Labels labels, uint32_t pixel)
{
    if (labels.type == LABEL_FLOAT)
        return (uint32_t)((const float *)labels.values)[pixel];
    if (labels.type == LABEL_INT)
        return (uint32_t)((const int32_t *)labels.values)[pixel];
    return (uint32_t)((const double *)labels.values)[pixel];
}

static inline void labels_set(Labels labels, uint32_t pixel, uint32_t label)
{
    if (labels.type == LABEL_FLOAT)
        ((float *)labels.values)[pixel] = (float)label;
    else if (labels.type == LABEL_INT)
        ((int32_t *)labels.values)[pixel] = (int32_t)label;
    else
        ((double *)labels.values)[pixel] = label;
}

#endif
