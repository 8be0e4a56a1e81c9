/* The two benchmarks of the cuDNN suite. */
#ifndef CUDNN_SUITE_SUITE_H
#define CUDNN_SUITE_SUITE_H

#include <bench.h>

void conv_declare(BenchModule *module);
void transform_declare(BenchModule *module);

#endif
