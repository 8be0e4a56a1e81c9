/* A sweep's verdicts as the one sentence that a pull request's author would write by hand. */
#ifndef REPORTS_LAYOUT_SWEEP_SUMMARY_H
#define REPORTS_LAYOUT_SWEEP_SUMMARY_H

#include "common/model/comparison.h"

const char *sweep_summary(Arena *arena, const Sweep *sweep);

#endif
