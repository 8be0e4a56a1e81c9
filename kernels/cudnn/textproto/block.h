/* A convolution_benchmark block as it is written, and what it means. */
#ifndef CUDNN_SUITE_BLOCK_H
#define CUDNN_SUITE_BLOCK_H

#include "../convolution.h"
#include "textproto.h"

typedef struct {
    int line;
    Numbers dimension, data_type, format, stride;
} TensorBlock;

typedef struct {
    int line;
    Numbers pad, filter_stride, dilation, compute_mode, mode, math_type, group_count;
} ConvolutionBlock;

typedef struct {
    int line;
    String label;
    TensorBlock tensors[OPERANDS];
    ConvolutionBlock convolution;
    Numbers one_minus_alpha, beta, workspace_limit;
    Numbers algorithms[DIRECTIONS], find_algo;
} BenchmarkBlock;

extern const Field benchmark_fields[];

/* Fills in the defaults, and refuses a block whose parts do not fit together. */
bool benchmark_interpret(const BenchmarkBlock *block, Convolution *convolution, Mistake *mistake);

#endif
