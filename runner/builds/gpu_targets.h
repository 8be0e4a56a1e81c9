/* Which GPUs nvcc compiles a module for. */
#ifndef RUNNER_BUILDS_GPU_TARGETS_H
#define RUNNER_BUILDS_GPU_TARGETS_H

#include "runner/builds/build.h"

/* Adds flags for each kind of GPU that the build will see, unless its own flags choose. Either way
 * it defines BENCH_GPU_TARGETS, by which the module records them. */
bool gpu_targets_add(const Build *build, const char *nvcc, Words *flags, Error *error);

#endif
