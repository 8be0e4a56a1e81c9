/* A sweep's verdicts as the one sentence that a pull request's author would write by hand. */
#ifndef COMPARE_SUMMARY_H
#define COMPARE_SUMMARY_H

#include "common/model/comparison.h"

/* Sets the sweep's summary and crossovers from its judged rows. */
void summary_write(Arena *arena, Sweep *sweep);

#endif
