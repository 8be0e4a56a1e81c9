/* What the host and CUDA halves of `copy` share. */
#ifndef COPY_H
#define COPY_H

#include <bench.h>

static inline size_t copy_image_bytes(BenchCase *c)
{
    size_t side = (size_t)bench_int(c, "side");
    return 3 * side * side;
}

#ifdef __cplusplus
extern "C"
#endif
    void
    copy_on_cuda(BenchCase *c);

#endif
