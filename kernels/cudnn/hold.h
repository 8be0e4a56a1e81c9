/* Keeps a stream busy for a set time, so that the host can queue work ahead of the GPU. */
#ifndef CUDNN_SUITE_HOLD_H
#define CUDNN_SUITE_HOLD_H

#include <bench.h>

#ifdef __cplusplus
extern "C" {
#endif

void hold_launch(uint64_t nanoseconds, struct CUstream_st *stream);

#ifdef __cplusplus
}
#endif

#endif
