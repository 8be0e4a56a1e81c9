/* The kernels of `union-find`. They work on runs rather than pixels: rows are packed into words, a
 * bit a pixel, and each stretch of set bits in a word is one node of a forest. A tree's root is its
 * earliest run, so it holds the region's first pixel.
 *
 *   join_in_tiles   packs the image, and joins the runs of each tile in shared memory
 *   join_seams      joins the trees that touch across the tiles' edges
 *   rank_runs       points the tiles' roots at the regions' roots, and ranks those
 *   write_labels    gives each pixel its root's number */
#include "ranking.cuh"

namespace
{

constexpr unsigned TILE_WORDS = 8, TILE_ROWS = 64;
constexpr unsigned TILE_PIXELS = TILE_WORDS * WORD_PIXELS; /* across */
constexpr unsigned TILE_THREADS = TILE_WORDS * TILE_ROWS, SEAM_THREADS = TILE_PIXELS + TILE_ROWS;
constexpr unsigned WRITE_THREADS = 256, LOOK_UPS_AT_ONCE = 4;
constexpr unsigned LAST_BIT = WORD_PIXELS - 1, NO_NODE = ~0u;

/* ---- Runs ------------------------------------------------------------------------------------ */

__device__ unsigned run_starts(unsigned bits)
{
    return bits & ~(bits << 1);
}

__device__ unsigned count_runs(unsigned bits)
{
    return __popc(run_starts(bits));
}

/* The last run to start at or before this bit. */
__device__ unsigned run_at(unsigned bits, unsigned bit)
{
    return __popc(run_starts(bits) << (LAST_BIT - bit)) - 1;
}

/* Nodes are in the order of their first pixels. */
__device__ unsigned node_of(unsigned word, unsigned run)
{
    return word * WORD_RUNS + run;
}

struct Word {
    unsigned index, bits;

    __device__ bool has(unsigned bit) const
    {
        return bits >> bit & 1;
    }

    __device__ unsigned node_at(unsigned bit) const
    {
        return node_of(index, run_at(bits, bit));
    }
};

template <typename Visit> __device__ void for_each_bit(unsigned bits, Visit visit)
{
    for (; bits; bits &= bits - 1)
        visit(__ffs(bits) - 1);
}

/* ---- The forest ------------------------------------------------------------------------------ */

/* Any number of threads may find and join at once. A parent is always earlier than its child, and a
 * thread that displaces a parent goes on to join that with the new one, so no link is lost. */
struct Forest {
    unsigned *parents;
    unsigned words;

    /* All first runs lie together, then all second runs: neighbouring threads have neighbouring
     * words, so their accesses coalesce, and most words use only their first few places. */
    __device__ unsigned *place(unsigned node) const
    {
        return &parents[node % WORD_RUNS * words + node / WORD_RUNS];
    }

    __device__ volatile unsigned &parent(unsigned node) const
    {
        return *place(node);
    }

    /* The node follows each step, so threads that climb one chain shorten it for each other. */
    __device__ unsigned find(unsigned node) const
    {
        unsigned root = parent(node);
        if (root != node)
            for (unsigned next; (next = parent(root)) != root; root = next)
                parent(node) = next;
        return root;
    }

    /* Climbs both paths at once, splicing them together (Rem's algorithm). Its one short loop keeps
     * a warp in step, but each step is an atomic: it is for shared memory. */
    __device__ void splice(unsigned a, unsigned b) const
    {
        while (a != b) {
            unsigned later = max(a, b);
            a = min(a, b);
            b = atomicMin(place(later), a);
            if (b == later)
                return;
        }
    }

    /* Spends atomics only on roots: it is for global memory. Gives the node that stopped being a
     * root, or NO_NODE if the two were in one tree already. */
    __device__ unsigned join(unsigned a, unsigned b) const
    {
        while ((a = find(a)) != (b = find(b))) {
            unsigned later = max(a, b);
            a = min(a, b);
            b = atomicMin(place(later), a);
            if (b == later)
                return later;
        }
        return NO_NODE;
    }
};

/* Of one word, a bit a run. */
struct alignas(8) Roots {
    unsigned in_tile; /* within its tile */
    unsigned lost;    /* those that have since been joined to an earlier tree */
};

struct Packed {
    unsigned width, height, row_words;
    unsigned *bits;
    Roots *roots;
    Forest forest;

    /* The first word of the block's tile, as a column and a row. */
    __device__ uint2 tile_corner() const
    {
        unsigned across = (row_words + TILE_WORDS - 1) / TILE_WORDS;
        return {blockIdx.x % across * TILE_WORDS, blockIdx.x / across * TILE_ROWS};
    }

    __device__ unsigned pixels_in(unsigned column) const
    {
        return min(width - column * WORD_PIXELS, unsigned{WORD_PIXELS});
    }
};

/* ---- Within tiles ---------------------------------------------------------------------------- */

/* The product moves each byte's low bit to its place in the top byte. */
__device__ unsigned pack_chunk(uint4 chunk)
{
    auto pack = [](unsigned bytes) { return bytes * 0x01020408 >> 24; };
    return pack(chunk.x) | pack(chunk.y) << 4 | pack(chunk.z) << 8 | pack(chunk.w) << 12;
}

/* A row may start anywhere in a chunk, so a word's pixels lie in up to three. */
__device__ unsigned pack_word(const uint4 *image, unsigned first, unsigned count)
{
    unsigned skipped = first % CHUNK_PIXELS;
    uint4 chunks[3] = {};
    for (unsigned i = 0; i < 3; i++)
        if (i * CHUNK_PIXELS < skipped + count)
            chunks[i] = image[first / CHUNK_PIXELS + i];
    unsigned low = pack_chunk(chunks[0]) | pack_chunk(chunks[1]) << CHUNK_PIXELS;
    return __funnelshift_r(low, pack_chunk(chunks[2]), skipped) & ~0u >> (WORD_PIXELS - count);
}

/* From the thread's own word. One outside the tile is empty. */
__device__ Word word_beside(const unsigned *tile, int across, int down)
{
    unsigned column = threadIdx.x % TILE_WORDS + across, row = threadIdx.x / TILE_WORDS + down;
    unsigned index = row * TILE_WORDS + column;
    return {index, column < TILE_WORDS && row < TILE_ROWS ? tile[index] : 0};
}

/* A bit for each pair of runs that touch, at the later of their two starts. With diagonals, a run
 * reaches one pixel past its end. */
__device__ unsigned find_contacts(unsigned here, unsigned above, bool has_diagonals)
{
    return (run_starts(here) & (above | above << has_diagonals)) |
           (run_starts(above) & (here | here << has_diagonals));
}

/* Each run's first contact needs no atomic: it becomes the run's parent. Gives the contacts that
 * are left. The sum carries from each run's start to its first contact. */
__device__ unsigned plant_runs(const Forest &forest, Word here, Word above, unsigned contacts)
{
    unsigned firsts = ((here.bits & ~contacts) + run_starts(here.bits)) & contacts;
    for (unsigned run = 0; run < count_runs(here.bits); run++)
        forest.parent(node_of(here.index, run)) = node_of(here.index, run);
    for_each_bit(firsts,
                 [&](unsigned bit) { forest.parent(here.node_at(bit)) = above.node_at(bit); });
    return contacts & ~firsts;
}

/* Looks at the four pixels about the word's top left corner. One link across is enough for them,
 * and if the upper two make one, it is the row above that adds it. */
__device__ void join_leftwards(const Forest &forest, const unsigned *tile, bool has_diagonals)
{
    Word right = word_beside(tile, 0, 0), upper_right = word_beside(tile, 0, -1);
    Word left = word_beside(tile, -1, 0), upper_left = word_beside(tile, -1, -1);
    if (upper_right.has(0) && upper_left.has(LAST_BIT))
        return;
    if (has_diagonals && !right.has(0))
        right = upper_right;
    if (has_diagonals && !left.has(LAST_BIT))
        left = upper_left;
    if (right.has(0) && left.has(LAST_BIT))
        forest.splice(right.node_at(0), left.node_at(LAST_BIT));
}

__device__ void join_runs(const Forest &forest, const unsigned *tile, bool has_diagonals)
{
    Word here = word_beside(tile, 0, 0), above = word_beside(tile, 0, -1);
    unsigned contacts = find_contacts(here.bits, above.bits, has_diagonals);
    contacts = plant_runs(forest, here, above, contacts);
    __syncthreads();
    /* The new trees are as tall as the tile, and splicing would climb them step by step. */
    for (unsigned run = 0; run < count_runs(here.bits); run++)
        forest.find(node_of(here.index, run));
    __syncthreads();
    for_each_bit(contacts,
                 [&](unsigned bit) { forest.splice(here.node_at(bit), above.node_at(bit)); });
    join_leftwards(forest, tile, has_diagonals);
    __syncthreads();
}

__global__ void __launch_bounds__(TILE_THREADS)
    join_in_tiles(const uint4 *image, Packed packed, bool has_diagonals, Ranking ranking)
{
    __shared__ unsigned tile[TILE_THREADS], parents[WORD_RUNS * TILE_THREADS];
    const Forest forest = {parents, TILE_THREADS};
    uint2 corner = packed.tile_corner();
    unsigned column = corner.x + threadIdx.x % TILE_WORDS;
    unsigned row = corner.y + threadIdx.x / TILE_WORDS;
    bool exists = column < packed.row_words && row < packed.height;
    unsigned first_pixel = row * packed.width + column * WORD_PIXELS;
    unsigned bits = exists ? pack_word(image, first_pixel, packed.pixels_in(column)) : 0;
    tile[threadIdx.x] = bits;
    __syncthreads();
    join_runs(forest, tile, has_diagonals);

    auto in_image = [&](unsigned word) {
        return (corner.y + word / TILE_WORDS) * packed.row_words + corner.x + word % TILE_WORDS;
    };
    unsigned word = in_image(threadIdx.x), roots = 0;
    for (unsigned run = 0; run < count_runs(bits); run++) {
        unsigned root = forest.find(node_of(threadIdx.x, run));
        roots |= (root == node_of(threadIdx.x, run)) << run;
        *packed.forest.place(node_of(word, run)) =
            node_of(in_image(root / WORD_RUNS), root % WORD_RUNS);
    }
    if (exists) {
        packed.bits[word] = bits;
        packed.roots[word] = {roots, 0};
    }
    ranking.clear();
}

/* ---- Across tiles ---------------------------------------------------------------------------- */

struct Pixel {
    Word word;
    unsigned bit;

    __device__ explicit operator bool() const
    {
        return word.has(bit);
    }
};

/* A coordinate of -1 has wrapped round, and is out of range like any other. */
__device__ Pixel pixel_at(const Packed &packed, unsigned x, unsigned y)
{
    unsigned index = y * packed.row_words + x / WORD_PIXELS;
    return {{index, x < packed.width && y < packed.height ? packed.bits[index] : 0},
            x % WORD_PIXELS};
}

/* Climbing starts at the tiles' roots, so that it is their paths that get shorter. Along a seam the
 * same two meet again and again, and one lane of the warp speaks for all that found them. */
__device__ void join_pixels(const Packed &packed, Pixel a, Pixel b)
{
    const Forest &forest = packed.forest;
    unsigned ours = *forest.place(a.word.node_at(a.bit));
    unsigned theirs = *forest.place(b.word.node_at(b.bit));
    unsigned alike = __match_any_sync(__activemask(), uint64_t{ours} << 32 | theirs);
    if (threadIdx.x % WARP != __ffs(alike) - 1)
        return;
    unsigned lost = forest.join(ours, theirs);
    if (lost != NO_NODE)
        atomicOr(&packed.roots[lost / WORD_RUNS].lost, 1u << lost % WORD_RUNS);
}

/* A block a tile, and a thread for each pixel of its top edge and of its left edge. */
__global__ void __launch_bounds__(SEAM_THREADS) join_seams(Packed packed, bool has_diagonals)
{
    bool is_top = threadIdx.x < TILE_PIXELS;
    unsigned position = is_top ? threadIdx.x : threadIdx.x - TILE_PIXELS;
    uint2 corner = packed.tile_corner();
    auto pixel = [&](int along, int across) {
        return pixel_at(packed, corner.x * WORD_PIXELS + (is_top ? position + along : across),
                        corner.y + (is_top ? across : position + along));
    };
    Pixel previous = pixel(-1, 0), here = pixel(0, 0);
    Pixel facing_previous = pixel(-1, -1), facing = pixel(0, -1);
    /* One link across is enough for these four, as in join_leftwards. But at a tile's corner, the
     * earlier two may be leaning on this link by way of the other seam. */
    bool is_linked = previous && facing_previous;
    if (is_linked && position > 0)
        return;
    if (has_diagonals && !is_linked) {
        here = here ? here : previous;
        facing = facing ? facing : facing_previous;
    }
    if (here && facing)
        join_pixels(packed, here, facing);
}

/* ---- Numbers --------------------------------------------------------------------------------- */

/* Every run's parent is a root of some tile. After this, its grandparent is its region's root. */
__global__ void __launch_bounds__(SECTION_WORDS) rank_runs(Packed packed, Ranking ranking)
{
    unsigned word = blockIdx.x * SECTION_WORDS + threadIdx.x;
    Roots roots = word < packed.forest.words ? packed.roots[word] : Roots{};
    ranking.record(roots.in_tile & ~roots.lost);
    for_each_bit(roots.lost, [&](unsigned run) { packed.forest.find(node_of(word, run)); });
}

/* Each look-up is a chain of three loads, so several go at once, the last repeated if need be. */
__device__ void look_up_numbers(const Forest &forest, const Ranking &ranking, Word word,
                                unsigned *numbers)
{
    unsigned count = count_runs(word.bits);
    for (unsigned first = 0; first < count; first += LOOK_UPS_AT_ONCE) {
        unsigned found[LOOK_UPS_AT_ONCE];
        for (unsigned i = 0; i < LOOK_UPS_AT_ONCE; i++) {
            unsigned node = node_of(word.index, min(first + i, count - 1));
            unsigned root = *forest.place(*forest.place(node));
            found[i] = ranking.number(root / WORD_RUNS, root % WORD_RUNS);
        }
        for (unsigned i = 0; i < LOOK_UPS_AT_ONCE; i++)
            numbers[first + i] = found[i];
    }
}

struct alignas(16) Span {
    unsigned bits, starts;
    unsigned first_pixel, pixels;
};

/* Each lane looks up one word's numbers. The warp then writes its words one by one, a pixel a lane,
 * so that the stores coalesce. */
template <typename Label>
__global__ void __launch_bounds__(WRITE_THREADS)
    write_labels(Packed packed, Ranking ranking, Label *labels)
{
    __shared__ unsigned numbers[WRITE_THREADS][WORD_RUNS + 1]; /* padded against bank conflicts */
    __shared__ Span spans[WRITE_THREADS];
    unsigned word = blockIdx.x * WRITE_THREADS + threadIdx.x, lane = threadIdx.x % WARP;
    unsigned row = word / packed.row_words, column = word % packed.row_words;
    bool exists = row < packed.height;
    unsigned bits = exists ? packed.bits[word] : 0;
    spans[threadIdx.x] = {bits, run_starts(bits), row * packed.width + column * WORD_PIXELS,
                          exists ? packed.pixels_in(column) : 0};
    look_up_numbers(packed.forest, ranking, {word, bits}, numbers[threadIdx.x]);
    __syncwarp();
#pragma unroll 8
    for (unsigned step = 0, owner = threadIdx.x - lane; step < WARP; step++, owner++) {
        Span span = spans[owner];
        unsigned run = __popc(span.starts << (LAST_BIT - lane)) - 1;
        unsigned number = span.bits >> lane & 1 ? numbers[owner][run] : 0;
        if (lane < span.pixels)
            labels[span.first_pixel + lane] = static_cast<Label>(number);
    }
}

} // namespace

void launch_union_find(BenchCase *c)
{
    const Regions *regions = regions_of(c);
    unsigned words = count_words(regions), row_words = divide_up(regions->width, WORD_PIXELS);
    unsigned tiles = divide_up(row_words, TILE_WORDS) * divide_up(regions->height, TILE_ROWS);
    const Packed packed = {regions->width,
                           regions->height,
                           row_words,
                           buffer_of<unsigned>(c, "bits"),
                           buffer_of<Roots>(c, "roots"),
                           {buffer_of<unsigned>(c, "parents"), words}};
    const Ranking ranking(c);
    cudaStream_t stream = bench_stream(c);
    join_in_tiles<<<tiles, TILE_THREADS, 0, stream>>>(buffer_of<uint4>(c, "image"), packed,
                                                      regions->has_diagonals, ranking);
    join_seams<<<tiles, SEAM_THREADS, 0, stream>>>(packed, regions->has_diagonals);
    rank_runs<<<divide_up(words, SECTION_WORDS), SECTION_WORDS, 0, stream>>>(packed, ranking);
    with_label_type(c, [&](auto label) {
        write_labels<<<divide_up(words, WRITE_THREADS), WRITE_THREADS, 0, stream>>>(
            packed, ranking, buffer_of<decltype(label)>(c, "labels"));
    });
}
