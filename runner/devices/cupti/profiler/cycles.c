/* The probe of cycles: CUPTI's range profiler, with a range for each kernel. The one counter takes
 * one pass, so no kernel is replayed. The GPU's clocks are left as they are. */
#include "kernels/bench.h"
#include "runner/devices/cupti/driver.h"
#include "runner/devices/cupti/status.h"
#include "runner/devices/probe.h"

#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>
#include <stdlib.h>

enum { MOST_KERNELS = 256 };

/* Each of the profiler's functions takes one versioned structure. */
#define PARAMETERS(name, ...)                                        \
    (CUpti_##name##_Params)                                          \
    {                                                                \
        .structSize = CUpti_##name##_Params_STRUCT_SIZE, __VA_ARGS__ \
    }

typedef struct {
    uint8_t *bytes;
    size_t size;
} Image;

/* A context can have one profiler. */
static struct {
    const char *metric;
    CUcontext context;
    CUpti_Profiler_Host_Object *host;
    CUpti_RangeProfiler_Object *target;
    Image availability, configuration, counters;
    KernelRecord kernels[MOST_KERNELS];
    const char *failure;
} profiler = {.metric = "sm__cycles_elapsed.max"};

#define TRY(function, parameters) CUPTI_TRY(&profiler.failure, function, &(parameters))

static bool allocate(Image *image, size_t size)
{
    *image = (Image){calloc(size, 1), size};
    if (!image->bytes)
        profiler.failure = "there is not enough memory";
    return image->bytes;
}

static bool find_context(CUdevice *device)
{
    CUresult (*get_context)(CUcontext *), (*get_device)(CUdevice *);
    if (DRIVER_FIND(get_context, cuCtxGetCurrent) && DRIVER_FIND(get_device, cuCtxGetDevice) &&
        get_context(&profiler.context) == CUDA_SUCCESS && get_device(device) == CUDA_SUCCESS)
        return true;
    profiler.failure = "there is no CUDA context";
    return false;
}

static bool find_counters(void)
{
    CUpti_Profiler_GetCounterAvailability_Params query =
        PARAMETERS(Profiler_GetCounterAvailability, .ctx = profiler.context);
    if (!TRY(cuptiProfilerGetCounterAvailability, query) ||
        !allocate(&profiler.availability, query.counterAvailabilityImageSize))
        return false;
    query.pCounterAvailabilityImage = profiler.availability.bytes;
    return TRY(cuptiProfilerGetCounterAvailability, query);
}

static bool open_host(CUdevice device)
{
    CUpti_Device_GetChipName_Params chip =
        PARAMETERS(Device_GetChipName, .deviceIndex = (size_t)device);
    if (!TRY(cuptiDeviceGetChipName, chip))
        return false;
    CUpti_Profiler_Host_Initialize_Params host = PARAMETERS(
        Profiler_Host_Initialize, .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER,
        .pChipName = chip.pChipName, .pCounterAvailabilityImage = profiler.availability.bytes);
    bool ok = TRY(cuptiProfilerHostInitialize, host);
    profiler.host = host.pHostObject;
    return ok;
}

static bool configure(void)
{
    CUpti_Profiler_Host_GetConfigImageSize_Params size =
        PARAMETERS(Profiler_Host_GetConfigImageSize, .pHostObject = profiler.host);
    return TRY(cuptiProfilerHostConfigAddMetrics,
               PARAMETERS(Profiler_Host_ConfigAddMetrics, .pHostObject = profiler.host,
                          .ppMetricNames = &profiler.metric, .numMetrics = 1)) &&
           TRY(cuptiProfilerHostGetConfigImageSize, size) &&
           allocate(&profiler.configuration, size.configImageSize) &&
           TRY(cuptiProfilerHostGetConfigImage,
               PARAMETERS(Profiler_Host_GetConfigImage, .pHostObject = profiler.host,
                          .configImageSize = profiler.configuration.size,
                          .pConfigImage = profiler.configuration.bytes));
}

static bool open_target(void)
{
    CUpti_RangeProfiler_Enable_Params target =
        PARAMETERS(RangeProfiler_Enable, .ctx = profiler.context);
    if (!TRY(cuptiRangeProfilerEnable, target))
        return false;
    profiler.target = target.pRangeProfilerObject;
    CUpti_RangeProfiler_GetCounterDataSize_Params size =
        PARAMETERS(RangeProfiler_GetCounterDataSize, .pRangeProfilerObject = profiler.target,
                   .pMetricNames = &profiler.metric, .numMetrics = 1,
                   .maxNumOfRanges = MOST_KERNELS, .maxNumRangeTreeNodes = MOST_KERNELS);
    return TRY(cuptiRangeProfilerGetCounterDataSize, size) &&
           allocate(&profiler.counters, size.counterDataSize);
}

static bool clear_counters(void)
{
    const Image *counters = &profiler.counters, *configuration = &profiler.configuration;
    return TRY(cuptiRangeProfilerCounterDataImageInitialize,
               PARAMETERS(RangeProfiler_CounterDataImage_Initialize,
                          .pRangeProfilerObject = profiler.target,
                          .counterDataSize = counters->size, .pCounterData = counters->bytes)) &&
           TRY(cuptiRangeProfilerSetConfig,
               PARAMETERS(RangeProfiler_SetConfig, .pRangeProfilerObject = profiler.target,
                          .configSize = configuration->size, .pConfig = configuration->bytes,
                          .counterDataImageSize = counters->size,
                          .pCounterDataImage = counters->bytes, .range = CUPTI_AutoRange,
                          .replayMode = CUPTI_KernelReplay, .maxRangesPerPass = MOST_KERNELS,
                          .numNestingLevels = 1, .minNestingLevel = 1, .targetNestingLevel = 1));
}

static void start(void)
{
    profiler.failure = NULL;
    if (clear_counters())
        TRY(cuptiRangeProfilerStart,
            PARAMETERS(RangeProfiler_Start, .pRangeProfilerObject = profiler.target));
}

static size_t count_kernels(void)
{
    CUpti_RangeProfiler_DecodeData_Params decoded =
        PARAMETERS(RangeProfiler_DecodeData, .pRangeProfilerObject = profiler.target);
    CUpti_RangeProfiler_GetCounterDataInfo_Params ranges =
        PARAMETERS(RangeProfiler_GetCounterDataInfo, .pCounterDataImage = profiler.counters.bytes,
                   .counterDataImageSize = profiler.counters.size);
    if (!TRY(cuptiRangeProfilerDecodeData, decoded) ||
        !TRY(cuptiRangeProfilerGetCounterDataInfo, ranges))
        return 0;
    if (!decoded.numOfRangeDropped && ranges.numTotalRanges < MOST_KERNELS)
        return ranges.numTotalRanges;
    profiler.failure = "a call has more kernels than the 255 whose cycles can be counted: use "
                       "--timing kernel-duration";
    return 0;
}

static KernelRecords stop(void)
{
    size_t count = 0;
    if (!profiler.failure &&
        TRY(cuptiRangeProfilerStop,
            PARAMETERS(RangeProfiler_Stop, .pRangeProfilerObject = profiler.target)))
        count = count_kernels();
    for (size_t i = 0; i < count; i++)
        TRY(cuptiProfilerHostEvaluateToGpuValues,
            PARAMETERS(Profiler_Host_EvaluateToGpuValues, .pHostObject = profiler.host,
                       .pCounterDataImage = profiler.counters.bytes,
                       .counterDataImageSize = profiler.counters.size, .rangeIndex = i,
                       .ppMetricNames = &profiler.metric, .numMetrics = 1,
                       .pMetricValues = &profiler.kernels[i].cycles));
    return (KernelRecords){profiler.kernels, count, profiler.failure};
}

BENCH_EXPORT ProbeEntry probe_open_cycles;

const Probe *probe_open_cycles(const char **reason)
{
    static const Probe probe = {start, stop};
    CUdevice device;
    if (find_context(&device) &&
        TRY(cuptiProfilerInitialize, PARAMETERS(Profiler_Initialize, .pPriv = NULL)) &&
        find_counters() && open_host(device) && configure() && open_target()) {
        start(); /* a missing privilege may show only now, and is no fault of the first variant */
        stop();
    }
    *reason = profiler.failure;
    return *reason ? NULL : &probe;
}
