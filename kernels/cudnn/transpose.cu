#include "transpose.h"

namespace
{

constexpr unsigned SIDE = 32, WARPS = 4;

/* A block turns one tile in shared memory, so that a warp both reads and writes a row. With few
 * warps to a tile, each thread has eight loads in flight. The spare column spreads a column of the
 * tile over all the banks. */
template <typename Word>
__global__ void __launch_bounds__(SIDE *WARPS)
    transpose_tiles(const Word *__restrict__ from, Word *__restrict__ to, unsigned rows,
                    unsigned columns)
{
    __shared__ Word tile[SIDE][SIDE + 1];
    const size_t matrix = size_t{blockIdx.z} * rows * columns;
    const unsigned top = blockIdx.y * SIDE, left = blockIdx.x * SIDE, lane = threadIdx.x;
    from += matrix;
    to += matrix;

    Word held[SIDE / WARPS];
#pragma unroll
    for (unsigned i = 0; i < SIDE / WARPS; i++) {
        unsigned row = top + i * WARPS + threadIdx.y, column = left + lane;
        held[i] = row < rows && column < columns ? from[row * columns + column] : Word{};
    }
#pragma unroll
    for (unsigned i = 0; i < SIDE / WARPS; i++)
        tile[i * WARPS + threadIdx.y][lane] = held[i];
    __syncthreads();
#pragma unroll
    for (unsigned i = 0; i < SIDE / WARPS; i++) {
        unsigned row = top + lane, column = left + i * WARPS + threadIdx.y;
        if (row < rows && column < columns)
            to[column * rows + row] = tile[lane][column - left];
    }
}

template <typename Word> void launch(Matrices m, const void *from, void *to, cudaStream_t stream)
{
    dim3 tiles((m.columns + SIDE - 1) / SIDE, (m.rows + SIDE - 1) / SIDE, m.count);
    transpose_tiles<<<tiles, dim3(SIDE, WARPS), 0, stream>>>(
        static_cast<const Word *>(from), static_cast<Word *>(to), m.rows, m.columns);
}

} // namespace

void transpose_launch(Matrices matrices, const void *from, void *to, cudaStream_t stream)
{
    if (matrices.element_bytes == sizeof(uint16_t))
        launch<uint16_t>(matrices, from, to, stream);
    else if (matrices.element_bytes == sizeof(uint32_t))
        launch<uint32_t>(matrices, from, to, stream);
    else
        launch<uint64_t>(matrices, from, to, stream);
}
