/* The structs are those of CUDA 12.0. Later releases have only added to their ends. */
#include "runner/trace/backends/cupti/records.h"

#include "common/base/memory.h" /* for its macros only */

/* Gives the activity's name, or NULL if there is nothing to report. */
typedef const char *Translator(const void *record, Activity *activity);

/* The members that the records of all GPU work have, though not in the same places. */
#define WORK(activity_kind, record)                                              \
    (Activity)                                                                   \
    {                                                                            \
        .kind = (activity_kind), .start = (record)->start, .end = (record)->end, \
        .device = (record)->deviceId, .stream = (record)->streamId               \
    }

static const char *translate_kernel(const void *record, Activity *activity)
{
    const CUpti_ActivityKernel9 *kernel = record;
    *activity = WORK(ACTIVITY_KERNEL, kernel);
    activity->shape = (Shape){
        .grid = {(uint32_t)kernel->gridX, (uint32_t)kernel->gridY, (uint32_t)kernel->gridZ},
        .block = {(uint32_t)kernel->blockX, (uint32_t)kernel->blockY, (uint32_t)kernel->blockZ},
        .shared_bytes = (uint32_t)(kernel->staticSharedMemory + kernel->dynamicSharedMemory),
        .registers = kernel->registersPerThread,
    };
    return kernel->name && *kernel->name ? kernel->name : "unnamed kernel";
}

static const char *name_copy(uint8_t direction)
{
    switch (direction) {
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOD:
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOA:
        return "copy to device";
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOH:
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOH:
        return "copy to host";
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOH:
        return "copy within host";
    case CUPTI_ACTIVITY_MEMCPY_KIND_PTOP:
        return "copy between devices";
    default:
        return "copy within device";
    }
}

static const char *translate_copy(const void *record, Activity *activity)
{
    const CUpti_ActivityMemcpy5 *copy = record;
    *activity = WORK(ACTIVITY_COPY, copy);
    activity->shape.bytes = copy->bytes;
    activity->is_pageable = copy->srcKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE ||
                            copy->dstKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE;
    return name_copy(copy->copyKind);
}

static const char *translate_peer_copy(const void *record, Activity *activity)
{
    const CUpti_ActivityMemcpyPtoP4 *copy = record;
    *activity = WORK(ACTIVITY_COPY, copy);
    activity->shape.bytes = copy->bytes;
    return name_copy(CUPTI_ACTIVITY_MEMCPY_KIND_PTOP);
}

static const char *translate_memset(const void *record, Activity *activity)
{
    const CUpti_ActivityMemset4 *set = record;
    *activity = WORK(ACTIVITY_MEMSET, set);
    activity->shape.bytes = set->bytes;
    return "memset";
}

static const char *translate_device(const void *record, Activity *activity)
{
    const CUpti_ActivityDevice4 *device = record;
    *activity = (Activity){.kind = ACTIVITY_DEVICE, .device = device->id};
    return device->isCudaVisible ? device->name : NULL;
}

/* CUPTI_ACTIVITY_KIND_KERNEL would make kernels run one at a time. */
static const struct {
    CUpti_ActivityKind kind;
    Translator *translate;
} kinds[] = {
    {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, translate_kernel},
    {CUPTI_ACTIVITY_KIND_MEMCPY, translate_copy},
    {CUPTI_ACTIVITY_KIND_MEMCPY2, translate_peer_copy},
    {CUPTI_ACTIVITY_KIND_MEMSET, translate_memset},
    {CUPTI_ACTIVITY_KIND_DEVICE, translate_device},
};

CUptiResult records_enable(const Cupti *cupti)
{
    CUptiResult result = CUPTI_SUCCESS;
    for (size_t i = 0; i < COUNT_OF(kinds) && result == CUPTI_SUCCESS; i++)
        result = cupti->ActivityEnable(kinds[i].kind);
    return result;
}

static void forward(const CUpti_Activity *record, Ring *ring)
{
    Activity activity;
    const char *name = NULL;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i].kind == record->kind)
            name = kinds[i].translate(record, &activity);
    if (!name)
        return;
    if (activity.kind == ACTIVITY_DEVICE || (activity.start && activity.start <= activity.end))
        ring_put(ring, &activity, name);
    else
        ring->untimed++;
}

void records_forward(const Cupti *cupti, uint8_t *buffer, size_t bytes, Ring *ring)
{
    CUpti_Activity *record = NULL;
    CUptiResult result;
    while ((result = cupti->ActivityGetNextRecord(buffer, bytes, &record)) == CUPTI_SUCCESS)
        forward(record, ring);
    if (result == CUPTI_ERROR_INVALID_KIND) /* one that a thread was still writing */
        ring->untimed++;
}

void records_drop(const Cupti *cupti, uint8_t *buffer, size_t bytes, Ring *ring)
{
    uint64_t count = 0;
    for (CUpti_Activity *record = NULL;
         cupti->ActivityGetNextRecord(buffer, bytes, &record) == CUPTI_SUCCESS;)
        count += record->kind != CUPTI_ACTIVITY_KIND_DEVICE;
    ring->dropped += count;
}
