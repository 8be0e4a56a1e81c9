#include "runner/devices/cuda/checksum.h"

enum { THREADS = 256, MOST_BLOCKS = 2048 };

/* SplitMix64's finaliser. With the place mixed in, words that swap places change the sum. */
static __device__ uint64_t mix(uint64_t word, size_t place)
{
    uint64_t bits = word + place * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

static __global__ void checksum(const uint64_t *words, size_t bytes, unsigned long long *sum)
{
    size_t count = bytes / sizeof *words, thread = size_t{blockIdx.x} * THREADS + threadIdx.x;
    uint64_t part = 0;
    for (size_t i = thread; i < count; i += size_t{gridDim.x} * THREADS)
        part += mix(words[i], i);
    if (thread < bytes % sizeof *words)
        part += mix(reinterpret_cast<const uint8_t *>(words + count)[thread], count + thread);
    for (unsigned distance = 16; distance; distance /= 2)
        part += __shfl_down_sync(~0U, part, distance);
    if (threadIdx.x % 32 == 0)
        atomicAdd(sum, part);
}

cudaError_t checksum_launch(const void *memory, size_t bytes, uint64_t *sum, cudaStream_t stream)
{
    size_t wanted = bytes / sizeof(uint64_t) / THREADS + 1;
    unsigned blocks = wanted < MOST_BLOCKS ? unsigned(wanted) : unsigned(MOST_BLOCKS);
    checksum<<<blocks, THREADS, 0, stream>>>(static_cast<const uint64_t *>(memory), bytes,
                                             reinterpret_cast<unsigned long long *>(sum));
    return cudaGetLastError();
}
