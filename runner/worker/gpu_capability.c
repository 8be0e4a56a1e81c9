/* The driver is asked, since only it knows which GPUs CUDA_VISIBLE_DEVICES means. */
#include "runner/worker/worker.h"

#include "common/base/macros.h"

#include <dlfcn.h>

enum { CUDA_SUCCESS = 0, CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };

int bench_worker_gpu_capability(int index)
{
    int (*start)(unsigned flags), (*find_gpu)(int *gpu, int index);
    int (*attribute)(int *value, int which, int gpu);
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
    int gpu, major, minor;
    bool is_known = driver && FIND_FUNCTION(start, driver, "cuInit") &&
                    FIND_FUNCTION(find_gpu, driver, "cuDeviceGet") &&
                    FIND_FUNCTION(attribute, driver, "cuDeviceGetAttribute") &&
                    start(0) == CUDA_SUCCESS && find_gpu(&gpu, index) == CUDA_SUCCESS &&
                    attribute(&major, CAPABILITY_MAJOR, gpu) == CUDA_SUCCESS &&
                    attribute(&minor, CAPABILITY_MINOR, gpu) == CUDA_SUCCESS;
    return is_known ? 10 * major + minor : 0;
}
