/* A device: memory, one stream of work, and a clock. The host's is built in; CUDA's is a plug-in,
 * which links nothing else of the project.
 *
 * Work is queued in order. Errors are sticky: the first is kept in `fault`, to be looked at after
 * the next wait, and there is no way on from it but a new process. */
#ifndef RUNNER_DEVICES_DEVICE_H
#define RUNNER_DEVICES_DEVICE_H

#include "common/model/notes.h"
#include "kernels/bench.h"

enum { DEVICE_WINDOW_BYTES = 4 << 20, DEVICE_MOST_FACTS = 16, DEVICE_MOST_DISTURBANCES = 4 };

typedef enum { MARK_START, MARK_STOP } Mark;

typedef struct Device Device;

typedef struct {
    void (*close)(Device *device);

    size_t (*free_bytes)(Device *device);
    void *(*allocate)(Device *device, size_t bytes); /* NULL if there is no room; not a fault */
    void (*release)(Device *device, void *memory, size_t bytes);
    /* Either end may be the host's memory, if it is left alone until the next wait. */
    void (*copy)(Device *device, void *to, const void *from, size_t bytes);
    void (*fill)(Device *device, void *memory, int byte, size_t bytes);
    /* Waits, and shows up to DEVICE_WINDOW_BYTES of device memory until the next call. */
    const void *(*view)(Device *device, const void *memory, size_t bytes);
    void (*flush_cache)(Device *device);

    void (*submit)(Device *device, BenchStep *step, BenchCase *c);
    /* BENCH_SYNC_STREAM or BENCH_SYNC_DEVICE. */
    void (*wait)(Device *device, BenchSync scope);

    /* Holds back all later work until release_stream, or until the time is up. release_stream waits
     * for the stream, and is false if the time was up first. */
    void (*block_stream)(Device *device, double timeout_seconds);
    bool (*release_stream)(Device *device);
    void (*mark)(Device *device, Mark mark);
    double (*seconds_between_marks)(Device *device);

    /* Lists what may be bending times just now, and gives the count. Optional. */
    size_t (*find_disturbances)(Device *device, NoteKind found[DEVICE_MOST_DISTURBANCES]);
} DeviceOperations;

/* What the worker may need to know of a device. It never asks which one it has. */
typedef struct {
    bool is_gpu;
    bool has_own_memory;    /* so a copy there is quick, and costs the host no room */
    bool queues_from_host;  /* a step queues its work, which takes the host a time of its own */
    bool has_other_streams; /* on which work could escape the timer */
    bool has_probes;        /* see probe.h */
} DeviceCapabilities;

struct Device {
    const DeviceOperations *operations;
    const char *name; /* as in --device */
    BenchDevice kind; /* of the variants that it runs */
    DeviceCapabilities capabilities;
    struct CUstream_st *stream;
    int cuda_version;     /* of the plug-in's runtime, as CUDART_VERSION; or 0 */
    size_t largest_batch; /* of calls on a blocked stream */
    struct {
        const char *key;
        char value[128];
    } facts[DEVICE_MOST_FACTS]; /* for the environment; ends at a NULL key */
    char fault[256];
};

typedef enum {
    OPENED,
    NO_DEVICE, /* the driver works, and sees none */
    NO_DRIVER,
    BROKEN,
} Opening;

typedef struct {
    Opening opening;
    Device *device;
    char reason[256];
} Opened;

/* What a plug-in exports, under the name DEVICE_ENTRY. */
typedef Opened DeviceEntry(size_t index);
#define DEVICE_ENTRY "device_plugin_open"

#endif
