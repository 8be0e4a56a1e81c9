/* The kernels of `global`, `texture` and `array`. They are one template, over the way to the
 * labels. */
#include "ranking.cuh"

#include <type_traits>

namespace
{

constexpr unsigned SIDE = PASS_TILE_SIDE, THREADS = 256;
constexpr unsigned STRIP = SIDE * SIDE / THREADS; /* each thread has this much of a column */

/* In a tile, where it must never be the smallest. */
template <typename Label> constexpr Label BACKGROUND = INFINITY;
template <> constexpr int BACKGROUND<int> = INT32_MAX;

template <typename Label> struct Global {
    Label *labels;
    unsigned width;

    Global(const Plane *plane, unsigned row_pixels)
        : labels(static_cast<Label *>(plane->memory)), width(row_pixels)
    {
    }
    __device__ Label read(unsigned x, unsigned y) const
    {
        return labels[y * width + x];
    }
    __device__ void write(unsigned x, unsigned y, Label label) const
    {
        labels[y * width + x] = label;
    }
};

/* All that `texture` changes in the kernels. */
template <typename Label> struct Texture : Global<Label> {
    cudaTextureObject_t texture;

    Texture(const Plane *plane, unsigned row_pixels)
        : Global<Label>(plane, row_pixels), texture(plane->texture)
    {
    }
    __device__ Label read(unsigned x, unsigned y) const
    {
        return tex1Dfetch<Label>(texture, y * this->width + x);
    }
};

template <typename Label> struct Array {
    cudaTextureObject_t texture;
    cudaSurfaceObject_t surface;

    Array(const Plane *plane, unsigned) : texture(plane->texture), surface(plane->surface)
    {
    }
    __device__ Label read(unsigned x, unsigned y) const
    {
        return tex2D<Label>(texture, x + 0.5f, y + 0.5f);
    }
    __device__ void write(unsigned x, unsigned y, Label label) const
    {
        surf2Dwrite(label, surface, x * sizeof label, y);
    }
};

/* The grid has one dimension, because its second would limit the image's height. */
unsigned count_tiles(const Regions *regions)
{
    return divide_up(regions->width, SIDE) * divide_up(regions->height, SIDE);
}

__device__ uint2 tile_corner(const Regions &regions)
{
    unsigned across = (regions.width + SIDE - 1) / SIDE;
    return {blockIdx.x % across * SIDE, blockIdx.x / across * SIDE};
}

__device__ uint2 strip_in_tile()
{
    return {threadIdx.x % SIDE, threadIdx.x / SIDE * STRIP};
}

template <typename Label, template <typename> class Path>
__global__ void __launch_bounds__(THREADS)
    start_labels(Regions regions, const uint8_t *image, Path<Label> to, unsigned *last_change,
                 Ranking ranking)
{
    uint2 corner = tile_corner(regions), strip = strip_in_tile();
    for (unsigned step = 0; step < STRIP; step++) {
        unsigned x = corner.x + strip.x, y = corner.y + strip.y + step;
        unsigned pixel = y * regions.width + x;
        if (x < regions.width && y < regions.height)
            to.write(x, y, static_cast<Label>(image[pixel] ? pixel + 1 : 0));
    }
    if (blockIdx.x == 0 && threadIdx.x == 0)
        *last_change = 0;
    ranking.clear();
}

/* With a rim of the neighbouring tiles' pixels. */
template <typename Label> using Tile = Label[SIDE + 2][SIDE + 2];

/* A coordinate of -1 has wrapped round, and is out of range like any other. All reads come before
 * the first use, so that they overlap. */
template <typename Label, template <typename> class Path>
__device__ void load_tile(Tile<Label> &tile, const Regions &regions, const Path<Label> &from)
{
    constexpr unsigned SPAN = SIDE + 2, STEPS = (SPAN * SPAN + THREADS - 1) / THREADS;
    uint2 corner = tile_corner(regions);
    Label labels[STEPS];
    for (unsigned step = 0, cell = threadIdx.x; step < STEPS; step++, cell += THREADS) {
        unsigned x = corner.x + cell % SPAN - 1, y = corner.y + cell / SPAN - 1;
        bool exists = cell < SPAN * SPAN && x < regions.width && y < regions.height;
        labels[step] = exists ? from.read(x, y) : 0;
    }
    for (unsigned step = 0, cell = threadIdx.x; step < STEPS; step++, cell += THREADS)
        if (cell < SPAN * SPAN)
            tile[cell / SPAN][cell % SPAN] = labels[step] ? labels[step] : BACKGROUND<Label>;
    __syncthreads();
}

template <typename Label>
__device__ Label least_around(const Tile<Label> &tile, unsigned x, unsigned y, bool has_diagonals)
{
    Label least = min(min(tile[y - 1][x], tile[y + 1][x]), min(tile[y][x - 1], tile[y][x + 1]));
    if (has_diagonals)
        least = min(least, min(min(tile[y - 1][x - 1], tile[y - 1][x + 1]),
                               min(tile[y + 1][x - 1], tile[y + 1][x + 1])));
    return least;
}

/* Tells every thread whether any label of the tile fell. */
template <typename Label> __device__ bool lower_labels(Tile<Label> &tile, bool has_diagonals)
{
    unsigned x = strip_in_tile().x + 1, y = strip_in_tile().y + 1;
    Label labels[STRIP];
    bool fell = false;
    for (unsigned step = 0; step < STRIP; step++) {
        Label own = tile[y + step][x], least = least_around(tile, x, y + step, has_diagonals);
        labels[step] = own == BACKGROUND<Label> ? own : min(own, least);
        fell |= labels[step] != own;
    }
    if (!__syncthreads_or(fell))
        return false;
    for (unsigned step = 0; step < STRIP; step++)
        tile[y + step][x] = labels[step];
    __syncthreads();
    return true;
}

template <typename Label, template <typename> class Path>
__global__ void __launch_bounds__(THREADS)
    make_pass(Regions regions, Path<Label> from, Path<Label> to, unsigned number,
              unsigned *last_change)
{
    __shared__ Tile<Label> tile;
    load_tile(tile, regions, from);
    bool changed = false;
    while (lower_labels(tile, regions.has_diagonals))
        changed = true;
    if (changed && threadIdx.x == 0)
        *last_change = number;

    uint2 corner = tile_corner(regions), strip = strip_in_tile();
    for (unsigned step = 0; step < STRIP; step++) {
        unsigned x = corner.x + strip.x, y = corner.y + strip.y + step;
        Label label = tile[strip.y + step + 1][strip.x + 1];
        if (x < regions.width && y < regions.height)
            to.write(x, y, label == BACKGROUND<Label> ? 0 : label);
    }
}

/* A root is a pixel that kept its own index. Words here run on from row to row. A warp reads its
 * 32 words together, and each lane keeps one. */
template <typename Label>
__global__ void __launch_bounds__(SECTION_WORDS)
    rank_pixels(const Label *labels, unsigned pixels, Ranking ranking)
{
    unsigned lane = threadIdx.x % WARP, roots = 0;
    unsigned pixel = (blockIdx.x * SECTION_WORDS + threadIdx.x - lane) * WORD_PIXELS + lane;
#pragma unroll
    for (unsigned word = 0; word < WARP; word++, pixel += WORD_PIXELS) {
        unsigned label = pixel < pixels ? static_cast<unsigned>(labels[pixel]) : 0;
        unsigned found = __ballot_sync(WHOLE_WARP, label == pixel + 1);
        if (word == lane)
            roots = found;
    }
    ranking.record(roots);
}

template <typename Label>
__global__ void __launch_bounds__(THREADS) renumber(Label *labels, unsigned pixels, Ranking ranking)
{
    unsigned pixel = blockIdx.x * THREADS + threadIdx.x;
    if (pixel >= pixels || !labels[pixel])
        return;
    unsigned root = static_cast<unsigned>(labels[pixel]) - 1;
    labels[pixel] = static_cast<Label>(ranking.number(root / WORD_PIXELS, root % WORD_PIXELS));
}

/* Calls `launch` with the plane as a Global, a Texture or an Array of the case's type. */
template <typename Launch> void with_path(BenchCase *c, const Plane *plane, Launch launch)
{
    with_label_type(c, [&](auto label) {
        using Label = decltype(label);
        unsigned width = regions_of(c)->width;
        if constexpr (!std::is_same_v<Label, double>) {
            if (plane->path == PATH_TEXTURE)
                return launch(Texture<Label>(plane, width));
            if (plane->path == PATH_ARRAY)
                return launch(Array<Label>(plane, width));
        }
        launch(Global<Label>(plane, width));
    });
}

} // namespace

void launch_start(BenchCase *c, const Plane *to)
{
    const Regions *regions = regions_of(c);
    with_path(c, to, [&](auto path) {
        start_labels<<<count_tiles(regions), THREADS, 0, bench_stream(c)>>>(
            *regions, buffer_of<uint8_t>(c, "image"), path, buffer_of<unsigned>(c, "last change"),
            Ranking(c));
    });
}

void launch_pass(BenchCase *c, const Plane *from, const Plane *to, uint32_t number)
{
    const Regions *regions = regions_of(c);
    with_path(c, from, [&](auto path) {
        make_pass<<<count_tiles(regions), THREADS, 0, bench_stream(c)>>>(
            *regions, path, decltype(path)(to, regions->width), number,
            buffer_of<unsigned>(c, "last change"));
    });
}

void launch_renumbering(BenchCase *c)
{
    unsigned pixels = regions_of(c)->pixels;
    unsigned sections = divide_up(pixels, SECTION_WORDS * WORD_PIXELS);
    with_label_type(c, [&](auto label) {
        auto *labels = buffer_of<decltype(label)>(c, "labels");
        rank_pixels<<<sections, SECTION_WORDS, 0, bench_stream(c)>>>(labels, pixels, Ranking(c));
        renumber<<<divide_up(pixels, THREADS), THREADS, 0, bench_stream(c)>>>(labels, pixels,
                                                                              Ranking(c));
    });
}
