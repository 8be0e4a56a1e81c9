#ifndef FEATURES_H
#define FEATURES_H

#include <bench.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { COUNTERS = 256 };

BenchStep spin_on_cuda, spin_twice_on_cuda, spin_on_default_stream, count_on_cuda, sum_on_cuda;

#ifdef __cplusplus
}
#endif

#endif
