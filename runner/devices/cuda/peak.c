#include "runner/devices/cuda/peak.h"

#include <string.h>

/* A MIG slice has only a part of its GPU's memory system, and shows in nothing but its name. An
 * integrated GPU shares the CPU's memory, at a clock that its power mode sets. */
double peak_bandwidth(GpuMemory gpu)
{
    if (gpu.is_integrated || strstr(gpu.name, " MIG "))
        return 0;
    return 2 * gpu.memory_hertz * gpu.bus_bits / 8;
}
