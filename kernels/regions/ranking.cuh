/* Numbers the regions' roots 1 to N, in order. One kernel records which bits of each word are
 * roots; a later one can then look up any root's number, as the roots before its section, plus
 * those before its word in the section, plus those before it in the word. */
#ifndef RANKING_CUH
#define RANKING_CUH

#include "launchers.h"

constexpr unsigned WARP = 32, WHOLE_WARP = ~0u;
static_assert(WARP == WORD_PIXELS, "a warp handles a word, a pixel a lane");

__device__ inline unsigned sum_through_lane(unsigned value)
{
    for (unsigned distance = 1; distance < WARP; distance *= 2) {
        unsigned earlier = __shfl_up_sync(WHOLE_WARP, value, distance);
        if (threadIdx.x % WARP >= distance)
            value += earlier;
    }
    return value;
}

struct Sums {
    unsigned before, total;
};

/* Over a block of SECTION_WORDS threads. A barrier must come between two calls. */
__device__ inline Sums sum_over_block(unsigned value)
{
    constexpr unsigned WARPS = SECTION_WORDS / WARP;
    __shared__ unsigned warp_totals[WARPS];
    unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    unsigned in_warp = sum_through_lane(value);
    if (lane == WARP - 1)
        warp_totals[warp] = in_warp;
    __syncthreads();
    unsigned warps = sum_through_lane(lane < WARPS ? warp_totals[lane] : 0);
    return {__shfl_sync(WHOLE_WARP, warps, warp) - warp_totals[warp] + in_warp - value,
            __shfl_sync(WHOLE_WARP, warps, WARP - 1)};
}

class Ranking
{
  public:
    explicit Ranking(BenchCase *c)
        : words(buffer_of<Word>(c, "word ranks")),
          sections(buffer_of<unsigned>(c, "section ranks")),
          sections_done(buffer_of<unsigned>(c, "sections done")),
          total(buffer_of<unsigned>(c, "components"))
    {
    }

    /* For a kernel that precedes the one that records. */
    __device__ void clear() const
    {
        if (blockIdx.x == 0 && threadIdx.x == 0)
            *sections_done = 0;
    }

    /* For every thread of a grid that has a block a section and a thread a word. The last block to
     * finish adds up the sections, which saves a kernel. */
    __device__ void record(unsigned roots) const
    {
        Sums sums = sum_over_block(__popc(roots));
        words[blockIdx.x * SECTION_WORDS + threadIdx.x] = {roots, sums.before};
        bool is_last = false;
        if (threadIdx.x == 0) {
            sections[blockIdx.x] = sums.total;
            __threadfence();
            is_last = atomicAdd(sections_done, 1) == gridDim.x - 1;
            __threadfence();
        }
        if (__syncthreads_or(is_last))
            add_up_sections();
    }

    __device__ unsigned number(unsigned word, unsigned bit) const
    {
        Word entry = words[word];
        return sections[word / SECTION_WORDS] + entry.before + __popc(entry.roots << (31 - bit));
    }

  private:
    struct alignas(8) Word {
        unsigned roots, before;
    };

    Word *words;
    unsigned *sections, *sections_done, *total;

    __device__ void add_up_sections() const
    {
        unsigned so_far = 0;
        for (unsigned first = 0; first < gridDim.x; first += SECTION_WORDS) {
            unsigned section = first + threadIdx.x;
            Sums sums = sum_over_block(section < gridDim.x ? __ldcg(&sections[section]) : 0);
            if (section < gridDim.x)
                sections[section] = so_far + sums.before;
            so_far += sums.total;
            __syncthreads();
        }
        if (threadIdx.x == 0)
            *total = so_far;
    }
};

#endif
