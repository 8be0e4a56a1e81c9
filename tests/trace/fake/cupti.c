#include "tests/trace/fake/cupti.h"

#include "common/base/memory.h"

#include <cupti_driver_cbid.h>
#include <cupti_runtime_cbid.h>
#include <cupti_version.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static CUpti_BuffersCallbackRequestFunc request;
static CUpti_BuffersCallbackCompleteFunc complete;
static bool is_enabled[CUPTI_ACTIVITY_KIND_COUNT], has_subscriber;
static uint8_t *current;
static size_t capacity, used;
static atomic_size_t dropped_count;
static atomic_uint flushes, unread;

#define RUNTIME(name)                                                              \
    {                                                                              \
        CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_RUNTIME_TRACE_CBID_##name, #name, false \
    }
#define DRIVER(name)                                                             \
    {                                                                            \
        CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_##name, #name, false \
    }

typedef struct {
    CUpti_CallbackDomain domain;
    CUpti_CallbackId id;
    const char *name;
    atomic_bool is_enabled;
} Function;

static Function functions[CALL_COUNT][2] = {
    {RUNTIME(cudaLaunchKernel_v7000), DRIVER(cuLaunchKernel)},
    {RUNTIME(cudaGraphLaunch_v10000), DRIVER(cuGraphLaunch)},
    {RUNTIME(cudaMemcpyAsync_v3020), DRIVER(cuMemcpyHtoDAsync_v2)},
    {RUNTIME(cudaMemsetAsync_v3020), DRIVER(cuMemsetD8Async)},
    {RUNTIME(cudaDeviceSynchronize_v3020), DRIVER(cuCtxSynchronize)},
    {RUNTIME(cudaProfilerStart_v4000), DRIVER(cuProfilerStart)},
    {RUNTIME(cudaProfilerStop_v4000), DRIVER(cuProfilerStop)},
};
static CUpti_CallbackFunc subscribed;
static _Atomic uint32_t last_correlation;

static Function *find_function(CUpti_CallbackDomain domain, CUpti_CallbackId id)
{
    for (size_t i = 0; i < CALL_COUNT; i++)
        for (Function *function = functions[i]; function < functions[i] + 2; function++)
            if (function->domain == domain && function->id == id)
                return function;
    return NULL;
}

static void call_back(const Function *function, CUpti_ApiCallbackSite site, uint32_t correlation)
{
    if (function->is_enabled)
        subscribed(NULL, function->domain, function->id,
                   &(CUpti_CallbackData){site, function->name, .correlationId = correlation});
}

static uint32_t call(FakeCall which)
{
    uint32_t correlation = ++last_correlation;
    call_back(&functions[which][0], CUPTI_API_ENTER, correlation);
    call_back(&functions[which][1], CUPTI_API_ENTER, correlation);
    call_back(&functions[which][1], CUPTI_API_EXIT, correlation);
    call_back(&functions[which][0], CUPTI_API_EXIT, correlation);
    return correlation;
}

static void give_back(void)
{
    unread += current != NULL;
    if (current)
        complete(NULL, 0, current, capacity, used);
    current = NULL;
    used = 0;
}

static void report(const FakeRecord *record)
{
    if (!is_enabled[record->any.kind])
        return;
    pthread_mutex_lock(&lock);
    if (used + sizeof *record > capacity)
        give_back();
    size_t most_records;
    if (!current)
        request(&current, &capacity, &most_records);
    if (!current)
        abort();
    memcpy(current + used, record, sizeof *record);
    used += sizeof *record;
    pthread_mutex_unlock(&lock);
}

static void deliver(void)
{
    pthread_mutex_lock(&lock);
    give_back();
    pthread_mutex_unlock(&lock);
    while (unread)
        usleep(1000);
}

static unsigned count_flushes(void)
{
    return flushes;
}

static void drop(size_t count)
{
    dropped_count += count;
}

static void lend_own(uint8_t **buffer, size_t *bytes, size_t *most_records)
{
    static FakeRecord own[16];
    *buffer = (uint8_t *)own;
    *bytes = sizeof own;
    *most_records = 0;
}

static void keep(UNUSED CUcontext context, UNUSED uint32_t stream, UNUSED uint8_t *buffer,
                 UNUSED size_t bytes, UNUSED size_t used_bytes)
{
}

static void take_over(void)
{
    cuptiActivityRegisterCallbacks(lend_own, keep);
}

const FakeCupti fake_cupti = {report, call, drop, deliver, count_flushes, take_over};

CUptiResult cuptiGetVersion(uint32_t *version)
{
    *version = 139999;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiGetResultString(UNUSED CUptiResult result, const char **str)
{
    *str = "CUPTI_ERROR_UNKNOWN";
    return CUPTI_SUCCESS;
}

CUptiResult cuptiSubscribe(UNUSED CUpti_SubscriberHandle *subscriber, CUpti_CallbackFunc callback,
                           UNUSED void *userdata)
{
    if (has_subscriber)
        return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
    has_subscriber = true;
    subscribed = callback;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, uint32_t cbid, const char **name)
{
    const Function *function = find_function(domain, cbid);
    *name = function ? function->name : NULL;
    return function ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_PARAMETER;
}

CUptiResult cuptiEnableCallback(uint32_t enable, UNUSED CUpti_SubscriberHandle subscriber,
                                CUpti_CallbackDomain domain, CUpti_CallbackId cbid)
{
    Function *function = find_function(domain, cbid);
    if (function)
        function->is_enabled = enable;
    return function ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_PARAMETER;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc funcBufferRequested,
                                           CUpti_BuffersCallbackCompleteFunc funcBufferCompleted)
{
    pthread_mutex_lock(&lock);
    request = funcBufferRequested;
    complete = funcBufferCompleted;
    pthread_mutex_unlock(&lock);
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind)
{
    is_enabled[kind] = true;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterTimestampCallback(CUpti_TimestampCallbackFunc funcTimestamp)
{
    return funcTimestamp ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_PARAMETER;
}

CUptiResult cuptiActivityFlushPeriod(UNUSED uint32_t time)
{
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(UNUSED uint32_t flag)
{
    pthread_mutex_lock(&lock);
    give_back();
    flushes++;
    pthread_mutex_unlock(&lock);
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t *buffer, size_t validBufferSizeBytes,
                                       CUpti_Activity **record)
{
    uint8_t *next = *record ? (uint8_t *)*record + sizeof(FakeRecord) : buffer;
    if (next == buffer + validBufferSizeBytes) {
        unread--;
        return CUPTI_ERROR_MAX_LIMIT_REACHED;
    }
    *record = (CUpti_Activity *)next;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNumDroppedRecords(UNUSED CUcontext context, UNUSED uint32_t streamId,
                                              size_t *dropped)
{
    *dropped = atomic_exchange(&dropped_count, 0);
    return CUPTI_SUCCESS;
}
