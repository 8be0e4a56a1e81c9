/* What bench-trace stores of a kernel, and a comparison knows the meaning of. */
#ifndef COMMON_MODEL_TRACES_H
#define COMMON_MODEL_TRACES_H

#include "common/base/text.h"
#include "common/base/units.h"
#include "common/model/results.h"

#define TIMER_TRACE "trace"
#define METRIC_CALLS "calls"
#define CASE_TOTAL "total" /* the sum of all others: no kernel is given this name */

/* The case's kernel has those facts on which all calls agree. The mix is a tag that stands for the
 * rest, and for each shape's share. */
#define ATTRIBUTE_SHAPE_MIX "shape_mix"
#define ATTRIBUTE_SIGNATURE "signature"
/* Of its time, from 0 to 1: copies from or to pageable memory, which go at the host's pace. */
#define ATTRIBUTE_PAGEABLE_SHARE "pageable_share"

/* Takes NULL. */
static inline bool case_is_traced(const Case *c)
{
    return c && text_equal(c->timer, TIMER_TRACE);
}

static inline double case_pageable_share(const Case *c)
{
    const char *text = properties_get(&c->attributes, ATTRIBUTE_PAGEABLE_SHARE);
    double share;
    return text && parse_number(text, &share) && share > 0 && share <= 1 ? share : 0;
}

#endif
