/* The driver is asked, since only it knows which GPUs CUDA_VISIBLE_DEVICES means. */
#include "runner/worker/worker.h"

#include <dlfcn.h>

enum { CUDA_SUCCESS = 0, CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };

/* ISO C has no cast from dlsym's result to a function pointer. POSIX promises that this works. */
#define FIND(pointer, name) (*(void **)&(pointer) = dlsym(driver, name))

int bench_worker_gpu_capability(int index)
{
    int (*start)(unsigned flags), (*find_gpu)(int *gpu, int index);
    int (*attribute)(int *value, int which, int gpu);
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
    int gpu, major, minor;
    bool is_known = driver && FIND(start, "cuInit") && FIND(find_gpu, "cuDeviceGet") &&
                    FIND(attribute, "cuDeviceGetAttribute") && start(0) == CUDA_SUCCESS &&
                    find_gpu(&gpu, index) == CUDA_SUCCESS &&
                    attribute(&major, CAPABILITY_MAJOR, gpu) == CUDA_SUCCESS &&
                    attribute(&minor, CAPABILITY_MINOR, gpu) == CUDA_SUCCESS;
    return is_known ? 10 * major + minor : 0;
}
