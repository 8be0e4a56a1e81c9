/* Theoretical occupancy, by the toolkit's own calculator. */
#ifndef RUNNER_DEVICES_CUPTI_OCCUPANCY_H
#define RUNNER_DEVICES_CUPTI_OCCUPANCY_H

#include "common/model/kernels.h"

#include <cuda_runtime_api.h>

/* FACT_UNKNOWN for a GPU that the calculator does not know. `carveout_percent` is the share of an
 * SM's memory that the kernel asks to have as shared memory, or -1. */
int32_t occupancy_percent(const struct cudaDeviceProp *gpu, const KernelShape *shape,
                          int carveout_percent);

#endif
