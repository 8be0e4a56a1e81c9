/* Transposes a batch of matrices, which is all that a change between NCHW and NHWC is. */
#ifndef CUDNN_SUITE_TRANSPOSE_H
#define CUDNN_SUITE_TRANSPOSE_H

#include <bench.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Of the source. Together they have fewer than 2^31 elements. */
typedef struct {
    unsigned count, rows, columns;
    size_t element_bytes; /* 2, 4 or 8 */
} Matrices;

void transpose_launch(Matrices matrices, const void *from, void *to, struct CUstream_st *stream);

#ifdef __cplusplus
}
#endif

#endif
