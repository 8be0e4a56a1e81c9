/* A probe sees each kernel that the GPU runs. Probes come from the CUPTI plug-in, which links
 * nothing else of the project. It is loaded only on request: it slows every launch in its process,
 * and goes on doing so after it is switched off. */
#ifndef RUNNER_DEVICES_PROBE_H
#define RUNNER_DEVICES_PROBE_H

#include <stddef.h>
#include <stdint.h>

/* All zero for a copy or a memset. What is not known is -1. */
typedef struct {
    uint32_t grid[3], block[3];
    int32_t registers, local_bytes; /* of a thread */
    int32_t shared_bytes;           /* of a block */
    int32_t occupancy_percent;      /* the most warps that can be resident, of an SM's limit */
} KernelShape;

/* One kernel, copy or memset. The probe of cycles sees only kernels, and only their amounts. */
typedef struct {
    const char *name; /* mangled; lasts as long as the process */
    double amount;    /* seconds or cycles */
    KernelShape shape;
} KernelRecord;

/* Lasts until the probe starts again. */
typedef struct {
    const KernelRecord *items;
    size_t count;
    const char *failure; /* why the list is not to be trusted, or NULL */
} KernelRecords;

/* The device must be idle at both calls. A probe lasts as long as its process. */
typedef struct {
    void (*start)(void);
    KernelRecords (*stop)(void);
} Probe;

/* Attaches to this thread's CUDA context, or gives NULL and the reason. */
typedef const Probe *ProbeEntry(const char **reason);

/* What the plug-in exports. */
#define PROBE_OF_RECORDS "probe_open_records"
#define PROBE_OF_CYCLES "probe_open_cycles"

#endif
