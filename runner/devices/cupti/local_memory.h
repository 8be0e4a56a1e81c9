/* A kernel's local memory. Its record has a field for that, but holds 0 there for a stack frame and
 * for spills, so the driver is asked at each launch. */
#ifndef RUNNER_DEVICES_CUPTI_LOCAL_MEMORY_H
#define RUNNER_DEVICES_CUPTI_LOCAL_MEMORY_H

#include <stdbool.h>
#include <stdint.h>

bool local_memory_watch(int device, const char **reason);

/* For a thread of a recent launch, by CUPTI's correlation id. -1 if not known, as in a graph. */
int32_t local_memory_bytes(uint32_t correlation);

#endif
