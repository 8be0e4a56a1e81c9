#include "runner/worker/worker.h"

#include "common/base/macros.h"

#include <dlfcn.h>

enum { SUCCESS = 0, CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };

/* That of every GPU in the machine, or 0 if they differ or NVML cannot tell. */
static int ask_nvml(void)
{
    int (*start)(void), (*count_gpus)(unsigned *count), (*find_gpu)(unsigned index, void **gpu);
    int (*capability)(void *gpu, int *major, int *minor);
    void *nvml = dlopen("libnvidia-ml.so.1", RTLD_LAZY), *gpu;
    unsigned count;
    if (!nvml || !FIND_FUNCTION(start, nvml, "nvmlInit_v2") ||
        !FIND_FUNCTION(count_gpus, nvml, "nvmlDeviceGetCount_v2") ||
        !FIND_FUNCTION(find_gpu, nvml, "nvmlDeviceGetHandleByIndex_v2") ||
        !FIND_FUNCTION(capability, nvml, "nvmlDeviceGetCudaComputeCapability") ||
        start() != SUCCESS || count_gpus(&count) != SUCCESS)
        return 0;
    int common = 0, major, minor;
    for (unsigned index = 0; index < count; index++) {
        if (find_gpu(index, &gpu) != SUCCESS || capability(gpu, &major, &minor) != SUCCESS ||
            (common && common != 10 * major + minor))
            return 0;
        common = 10 * major + minor;
    }
    return common;
}

static int ask_driver(int capabilities[], int room)
{
    int (*start)(unsigned flags), (*find_gpu)(int *gpu, int index);
    int (*attribute)(int *value, int which, int gpu);
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
    if (!driver || !FIND_FUNCTION(start, driver, "cuInit") ||
        !FIND_FUNCTION(find_gpu, driver, "cuDeviceGet") ||
        !FIND_FUNCTION(attribute, driver, "cuDeviceGetAttribute") || start(0) != SUCCESS)
        return 0;
    int count = 0, gpu, major, minor;
    while (count < room && find_gpu(&gpu, count) == SUCCESS &&
           attribute(&major, CAPABILITY_MAJOR, gpu) == SUCCESS &&
           attribute(&minor, CAPABILITY_MINOR, gpu) == SUCCESS)
        capabilities[count++] = 10 * major + minor;
    return count;
}

/* Only the driver knows which GPUs CUDA_VISIBLE_DEVICES means, but it takes ten times as long to
 * start as NVML does. */
int bench_worker_gpu_capabilities(int capabilities[], int room)
{
    capabilities[0] = ask_nvml();
    return capabilities[0] ? 1 : ask_driver(capabilities, room);
}
