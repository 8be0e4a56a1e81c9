#include "runner/devices/cupti/local_memory.h"

#include "common/base/macros.h"
#include "runner/devices/cupti/driver.h"
#include "runner/devices/cupti/status.h"

#include <cupti.h>
#include <stdatomic.h>

enum { REMEMBERED = 1 << 14 };

static struct {
    CUdevice device;
    __typeof__(cuFuncGetAttribute) *ask_function;
    __typeof__(cuKernelGetAttribute) *ask_kernel;
    _Atomic uint64_t launches[REMEMBERED]; /* the correlation id, and below it the bytes */
} watch;

static CUfunction function_of(CUpti_CallbackId call, const void *parameters)
{
    if (call == CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx ||
        call == CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz)
        return ((const cuLaunchKernelEx_params *)parameters)->f;
    return *(const CUfunction *)parameters; /* the others take it first */
}

/* What the runtime passes as a function is a CUkernel; what libraries pass may be either. */
static void CUPTIAPI note_launch(UNUSED void *context, UNUSED CUpti_CallbackDomain domain,
                                 CUpti_CallbackId call, const void *data)
{
    const CUpti_CallbackData *launch = data;
    const CUfunction_attribute local = CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES;
    if (launch->callbackSite != CUPTI_API_EXIT ||
        *(const CUresult *)launch->functionReturnValue != CUDA_SUCCESS)
        return;
    CUfunction function = function_of(call, launch->functionParams);
    int bytes;
    if (watch.ask_function(&bytes, local, function) == CUDA_SUCCESS ||
        watch.ask_kernel(&bytes, local, (CUkernel)function, watch.device) == CUDA_SUCCESS)
        watch.launches[launch->correlationId % REMEMBERED] =
            (uint64_t)launch->correlationId << 32 | (uint32_t)bytes;
}

bool local_memory_watch(int device, const char **reason)
{
    static const CUpti_CallbackId calls[] = {
        CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel,
        CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz,
        CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx,
        CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz,
        CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel,
        CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel_ptsz};
    watch.device = device;
    if (!DRIVER_FIND(watch.ask_function, cuFuncGetAttribute) ||
        !DRIVER_FIND(watch.ask_kernel, cuKernelGetAttribute)) {
        *reason = "the CUDA driver is too old";
        return false;
    }
    CUpti_SubscriberHandle subscriber;
    bool ok = CUPTI_TRY(reason, cuptiSubscribe, &subscriber, note_launch, NULL);
    for (size_t i = 0; ok && i < COUNT_OF(calls); i++)
        ok = CUPTI_TRY(reason, cuptiEnableCallback, 1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API,
                       calls[i]);
    return ok;
}

int32_t local_memory_bytes(uint32_t correlation)
{
    uint64_t launch = watch.launches[correlation % REMEMBERED];
    return correlation && launch >> 32 == correlation ? (int32_t)launch : -1;
}
