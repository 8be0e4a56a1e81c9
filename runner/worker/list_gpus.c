/* The driver is asked, since only it knows which GPUs CUDA_VISIBLE_DEVICES means. */
#include "runner/worker/worker.h"

#include <dlfcn.h>
#include <stdio.h>

enum { CUDA_SUCCESS = 0, CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };

/* ISO C has no cast from dlsym's result to a function pointer. POSIX promises that this works. */
#define FIND(pointer, name) (*(void **)&(pointer) = dlsym(driver, name))

void bench_worker_list_gpus(void)
{
    int (*start)(unsigned flags), (*find_gpu)(int *gpu, int index);
    int (*attribute)(int *value, int which, int gpu);
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
    if (!driver || !FIND(start, "cuInit") || !FIND(find_gpu, "cuDeviceGet") ||
        !FIND(attribute, "cuDeviceGetAttribute") || start(0) != CUDA_SUCCESS)
        return;
    for (int index = 0, gpu, major, minor; find_gpu(&gpu, index) == CUDA_SUCCESS; index++)
        if (attribute(&major, CAPABILITY_MAJOR, gpu) == CUDA_SUCCESS &&
            attribute(&minor, CAPABILITY_MINOR, gpu) == CUDA_SUCCESS)
            printf("sm_%d%d\n", major, minor);
}
