#ifndef FAULTS_H
#define FAULTS_H

#include <bench.h>

/* Every variant should set out[i] = in[i] + 1. The bad ones fail to at n=2, and only there. */
enum { ELEMENTS = 1000, BAD_CASE = 2, BAD_ELEMENT = 7 };

#ifdef __cplusplus
extern "C"
#endif
    void
    faults_add_cuda_variants(Bench *bench);

#endif
