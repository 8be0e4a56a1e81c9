/* A kernel that holds a stream still while the host queues a batch behind it. */
#ifndef RUNNER_DEVICES_CUDA_BLOCKING_KERNEL_H
#define RUNNER_DEVICES_CUDA_BLOCKING_KERNEL_H

#include <cuda_runtime_api.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* In mapped host memory, which the host and the kernel both see. */
typedef struct {
    volatile uint32_t open;
    volatile uint32_t timed_out;
} BlockingFlags;

cudaError_t blocking_kernel_launch(BlockingFlags *flags, uint64_t timeout_nanoseconds,
                                   cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
