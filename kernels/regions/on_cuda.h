/* The variants' steps on a GPU. */
#ifndef ON_CUDA_H
#define ON_CUDA_H

#include <bench.h>

BenchStep regions_prepare_cuda, regions_global_on_cuda, regions_union_find_on_cuda;
BenchStep regions_set_up_texture, regions_texture_on_cuda;
BenchStep regions_set_up_array, regions_array_on_cuda, regions_tear_down_array;

#endif
