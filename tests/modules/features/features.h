#ifndef FEATURES_H
#define FEATURES_H

#include <bench.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { COUNTERS = 256, SHAPE_THREADS = 1 << 16 };

BenchStep spin_on_cuda, spin_twice_on_cuda, spin_on_default_stream, count_on_cuda, sum_on_cuda;
BenchStep spin_cycles_on_cuda, clear_on_cuda, move_on_cuda, lean_on_cuda, heavy_on_cuda;

#ifdef __cplusplus
}
#endif

#endif
