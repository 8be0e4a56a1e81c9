/* The cases of cudnn-conv: their axes, and the convolution that each stands for. */
#ifndef CUDNN_SUITE_CONV_CASES_H
#define CUDNN_SUITE_CONV_CASES_H

#include "convolution.h"

/* The built-in cases, and those of the file that the option proto_path names. */
void conv_cases_declare(BenchModule *module, Bench *bench);
Convolution conv_cases_get(BenchCase *c);

#endif
