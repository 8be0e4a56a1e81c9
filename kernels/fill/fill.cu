#include "fill.h"

#include <string.h>

namespace
{

constexpr unsigned LOOP_THREADS = 256;
constexpr unsigned VECTOR_THREADS = 512;
/* A warp's 32 stores then cover whole cache lines. */
constexpr size_t VECTOR_ALIGNMENT = 128;
static_assert(VECTOR_ALIGNMENT <= VECTOR_THREADS, "one block stores the head, a byte a thread");

unsigned blocks_for(size_t items, size_t items_per_block)
{
    return static_cast<unsigned>(items ? (items - 1) / items_per_block + 1 : 1);
}

template <typename Element> __global__ void fill_loop(Element *out, size_t count, Element value)
{
    size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < count)
        out[i] = value;
}

template <typename Element> void launch_loop(BenchCase *c, Element value)
{
    size_t count = fill_of(c)->elements;
    fill_loop<<<blocks_for(count, LOOP_THREADS), LOOP_THREADS, 0, bench_stream(c)>>>(
        static_cast<Element *>(fill_start(c)), count, value);
}

__device__ unsigned char byte_of(uint4 word, unsigned index)
{
    unsigned low = index & 4 ? word.y : word.x, high = index & 4 ? word.w : word.z;
    return static_cast<unsigned char>((index & 8 ? high : low) >> 8 * (index & 3));
}

/* One word a thread: blocks then sweep the memory in order, which beats both more words a thread
 * and a grid-stride loop. The store is marked as streaming, since nothing here reads it back. The
 * first block also stores the loose bytes on either side of the words. */
__global__ void __launch_bounds__(VECTOR_THREADS)
    fill_vector(uint4 *words, size_t count, uint4 pattern, unsigned head_bytes, unsigned tail_bytes)
{
    size_t i = size_t{blockIdx.x} * VECTOR_THREADS + threadIdx.x;
    if (i < count)
        __stcs(words + i, pattern);

    if (blockIdx.x == 0) {
        unsigned char *head = reinterpret_cast<unsigned char *>(words) - head_bytes;
        unsigned char *tail = reinterpret_cast<unsigned char *>(words + count);
        if (threadIdx.x < head_bytes)
            head[threadIdx.x] = byte_of(pattern, threadIdx.x - head_bytes);
        if (threadIdx.x < tail_bytes)
            tail[threadIdx.x] = byte_of(pattern, threadIdx.x);
    }
}

} // namespace

void fill_loop_on_cuda(BenchCase *c)
{
    const Pattern &pattern = fill_of(c)->pattern;
    switch (fill_of(c)->type) {
    case FILL_CHAR:
        return launch_loop(c, pattern.as_char);
    case FILL_INT:
        return launch_loop(c, pattern.as_int);
    case FILL_DOUBLE:
        return launch_loop(c, pattern.as_double);
    case FILL_COMPLEX:
        /* As libraries' complex types are, where the address allows: one store, not two. */
        if (fill_of(c)->offset % alignof(double2) == 0)
            return launch_loop(c, double2{pattern.as_complex.real, pattern.as_complex.imaginary});
        return launch_loop(c, pattern.as_complex);
    }
}

void fill_memset_on_cuda(BenchCase *c)
{
    if (fill_of(c)->is_zero)
        cudaMemsetAsync(fill_start(c), 0, fill_of(c)->bytes, bench_stream(c));
    else
        fill_loop_on_cuda(c);
}

void fill_vector_on_cuda(BenchCase *c)
{
    WideFill wide = fill_widen(c, VECTOR_ALIGNMENT);
    uint4 pattern;
    memcpy(&pattern, &wide.pattern, sizeof pattern);
    unsigned blocks = blocks_for(wide.word_count, VECTOR_THREADS);
    fill_vector<<<blocks, VECTOR_THREADS, 0, bench_stream(c)>>>(
        reinterpret_cast<uint4 *>(wide.words), wide.word_count, pattern,
        static_cast<unsigned>(wide.head_bytes), static_cast<unsigned>(wide.tail_bytes));
}
