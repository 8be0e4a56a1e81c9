#include "runner/devices/cupti/occupancy.h"

#include <cuda_occupancy.h>
#include <math.h>

int32_t occupancy_percent(const struct cudaDeviceProp *gpu, const KernelShape *shape,
                          int carveout_percent)
{
    const cudaOccDeviceProp limits = {.computeMajor = gpu->major,
                                      .computeMinor = gpu->minor,
                                      .maxThreadsPerBlock = gpu->maxThreadsPerBlock,
                                      .maxThreadsPerMultiprocessor =
                                          gpu->maxThreadsPerMultiProcessor,
                                      .regsPerBlock = gpu->regsPerBlock,
                                      .regsPerMultiprocessor = gpu->regsPerMultiprocessor,
                                      .warpSize = gpu->warpSize,
                                      .sharedMemPerBlock = gpu->sharedMemPerBlock,
                                      .sharedMemPerMultiprocessor = gpu->sharedMemPerMultiprocessor,
                                      .numSms = gpu->multiProcessorCount,
                                      .sharedMemPerBlockOptin = gpu->sharedMemPerBlockOptin,
                                      .reservedSharedMemPerBlock = gpu->reservedSharedMemPerBlock};
    /* The kernel has run, so it was allowed all the shared memory that it took. */
    size_t shared_bytes = (size_t)shape->shared_bytes;
    const cudaOccFuncAttributes kernel = {.maxThreadsPerBlock = gpu->maxThreadsPerBlock,
                                          .numRegs = shape->registers,
                                          .shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN,
                                          .maxDynamicSharedSizeBytes = shared_bytes,
                                          .numBlockBarriers = 1};
    const cudaOccDeviceState state = {CACHE_PREFER_NONE, carveout_percent};
    int threads = (int)(shape->block[0] * shape->block[1] * shape->block[2]);
    cudaOccResult result;
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &limits, &kernel, &state, threads,
                                                shared_bytes) != CUDA_OCC_SUCCESS)
        return FACT_UNKNOWN;
    int warps = result.activeBlocksPerMultiprocessor * ((threads - 1) / gpu->warpSize + 1);
    return (int32_t)lround(100.0 * warps * gpu->warpSize / gpu->maxThreadsPerMultiProcessor);
}
