/* A kernel that tells whether memory has changed, far sooner than the host could read it. */
#ifndef RUNNER_DEVICES_CUDA_CHECKSUM_H
#define RUNNER_DEVICES_CUDA_CHECKSUM_H

#include <cuda_runtime_api.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Adds to `sum`, in the device's memory. */
cudaError_t checksum_launch(const void *memory, size_t bytes, uint64_t *sum, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
