#include "work.h"

#include <stdio.h>
#include <stdlib.h>

namespace
{

enum { BLOCK = 256, MOST_ELEMENTS = 128 << 20 };

const struct {
    long elements, steps;
} cases[WORK_CASES] = {{1 << 16, 1000}, {1 << 16, 10000}, {1 << 16, 100000},
                       {1 << 20, 1},    {8 << 20, 1},     {64 << 20, 1}};

float *in, *out;

__global__ void churn(const float *from, float *to, int elements, int steps)
{
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= elements)
        return;
    float x = from[i];
#pragma unroll 10
    for (int step = 0; step < steps; step++)
        x = fmaf(x, 0.999f, 0.5f);
    to[i] = x;
}

/* This library's CUDA runtime is its own, so no tool would hear of its errors. */
void require(cudaError_t status)
{
    if (status == cudaSuccess)
        return;
    fprintf(stderr, "%s\n", cudaGetErrorString(status));
    abort();
}

} // namespace

void work_prepare(void)
{
    if (in)
        return;
    require(cudaMalloc(&in, MOST_ELEMENTS * sizeof *in));
    require(cudaMalloc(&out, MOST_ELEMENTS * sizeof *out));
    require(cudaMemset(in, 0x3c, MOST_ELEMENTS * sizeof *in));
    work_launch(0, 0, nullptr); /* a kernel cannot be loaded behind a blocking kernel */
    require(cudaDeviceSynchronize());
}

void work_launch(int index, int extra_percent, cudaStream_t stream)
{
    auto size = cases[index];
    long &grown = size.steps > 1 ? size.steps : size.elements;
    grown += grown * extra_percent / 100;
    unsigned blocks = unsigned((size.elements + BLOCK - 1) / BLOCK);
    churn<<<blocks, BLOCK, 0, stream>>>(in, out, int(size.elements), int(size.steps));
    require(cudaGetLastError());
}
