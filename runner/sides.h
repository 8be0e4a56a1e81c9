/* Decides from the command line what the sides are, and describes the job that measures them. */
#ifndef RUNNER_SIDES_H
#define RUNNER_SIDES_H

#include "runner/job.h"
#include "runner/settings.h"

/* The caller frees the job's runs, also after a failure. */
bool sides_plan(Arena *arena, const Settings *settings, Job *job, Error *error);

#endif
