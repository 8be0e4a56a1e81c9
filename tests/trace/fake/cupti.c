#include "tests/trace/fake/cupti.h"

#include "common/base/memory.h"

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

const FakeCupti fake_cupti = {report, drop, deliver, count_flushes, take_over};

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

CUptiResult cuptiSubscribe(UNUSED CUpti_SubscriberHandle *subscriber,
                           UNUSED CUpti_CallbackFunc callback, UNUSED void *userdata)
{
    if (has_subscriber)
        return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
    has_subscriber = true;
    return CUPTI_SUCCESS;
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
