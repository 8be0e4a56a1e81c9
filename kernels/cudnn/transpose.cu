#include "transpose.h"

namespace
{

/* A tile of the source is a warp wide. */
constexpr unsigned WIDTH = 32, HEIGHT = 64, WARPS = 8;
/* Memory is written in sectors, and a store that covers only part of one is slow. */
template <typename Word> constexpr unsigned SECTOR = 32 / sizeof(Word);

/* A block turns one tile in shared memory, so that a warp both reads and writes along a row.
 *
 * A row of the result need not start on a sector. So each column of the tile is moved up by as many
 * elements as that row is out of step, at most `slack`, and the block reads those rows too. Rows
 * above the first wrap round to large numbers, and are left out with those below the last. */
template <typename Word>
__global__ void __launch_bounds__(WIDTH *WARPS)
    transpose_tiles(const Word *__restrict__ from, Word *__restrict__ to, unsigned rows,
                    unsigned columns, unsigned slack)
{
    constexpr unsigned LOADS = (SECTOR<Word> + HEIGHT + WARPS - 1) / WARPS;
    constexpr unsigned ABOVE = LOADS * WARPS - HEIGHT;
    __shared__ Word tile[ABOVE + HEIGHT][WIDTH + 1]; /* so that a column meets every bank */
    const unsigned matrix = blockIdx.z * rows * columns, lane = threadIdx.x, warp = threadIdx.y;
    const unsigned top = blockIdx.y * HEIGHT, left = blockIdx.x * WIDTH;

    Word held[LOADS]; /* all loads are in flight before the first is needed */
#pragma unroll
    for (unsigned i = 0; i < LOADS; i++) {
        unsigned y = i * WARPS + warp, row = top + y - ABOVE, column = left + lane;
        bool is_needed = y + slack >= ABOVE && row < rows && column < columns;
        held[i] = is_needed ? from[matrix + row * columns + column] : Word{};
    }
#pragma unroll
    for (unsigned i = 0; i < LOADS; i++)
        tile[i * WARPS + warp][lane] = held[i];
    __syncthreads();

#pragma unroll
    for (unsigned i = 0; i < WIDTH / WARPS; i++) {
        unsigned x = i * WARPS + warp, start = matrix + (left + x) * rows;
#pragma unroll
        for (unsigned part = 0; part < HEIGHT; part += WIDTH) {
            unsigned y = ABOVE - start % SECTOR<Word> + part + lane, row = top + y - ABOVE;
            if (row < rows && left + x < columns)
                to[start + row] = tile[y][x];
        }
    }
}

template <typename Word> void launch(Matrices m, const void *from, void *to, cudaStream_t stream)
{
    unsigned slack = m.rows % SECTOR<Word> ? SECTOR<Word> - 1 : 0;
    dim3 tiles((m.columns + WIDTH - 1) / WIDTH, (m.rows + slack + HEIGHT - 1) / HEIGHT, m.count);
    transpose_tiles<<<tiles, dim3(WIDTH, WARPS), 0, stream>>>(
        static_cast<const Word *>(from), static_cast<Word *>(to), m.rows, m.columns, slack);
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
