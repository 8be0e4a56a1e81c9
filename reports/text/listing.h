/* One run by itself, where there is nothing to compare it with. */
#ifndef REPORTS_TEXT_LISTING_H
#define REPORTS_TEXT_LISTING_H

#include "common/model/results.h"

#include <stdio.h>

/* A line for each case: the median of its time, or else of its first metric. */
void listing_print(FILE *out, const Run *run);

#endif
