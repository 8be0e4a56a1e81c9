/* A GPU's peak memory bandwidth, from its attributes. */
#ifndef RUNNER_DEVICES_CUDA_PEAK_H
#define RUNNER_DEVICES_CUDA_PEAK_H

#include <stdbool.h>

typedef struct {
    const char *name;
    bool is_integrated;
    double memory_hertz;
    int bus_bits;
} GpuMemory;

/* In bytes a second, or 0 where the attributes do not tell. */
double peak_bandwidth(GpuMemory gpu);

#endif
