/* What the parts of `regions` share: the case, and its buffers. */
#ifndef PROBLEM_H
#define PROBLEM_H

#include <bench.h>

#ifdef __cplusplus
extern "C" {
#endif

/* In the order of the axis `type`. */
typedef enum { LABEL_FLOAT, LABEL_INT, LABEL_DOUBLE } LabelType;

/* Every variant reads the buffer "image", a byte a pixel and 1 for the foreground. It writes
 * "labels", 0 for the background and 1 to N in order of first pixel, and N to "components". */
typedef struct {
    uint32_t width, height, pixels;
    LabelType type;
    bool has_diagonals; /* connectivity 8 */
} Regions;

enum {
    PASS_TILE_SIDE = 32, /* on both devices, so that they take the same number of passes */
    WORD_PIXELS = 32,    /* the GPU packs pixels into words, a bit each */
    CHUNK_PIXELS = 16,   /* "image" is padded to whole chunks, for wide loads */
};

static inline const Regions *regions_of(BenchCase *c)
{
    return (const Regions *)bench_case_state(c, sizeof(Regions));
}

static inline void regions_report_passes(BenchCase *c, uint32_t passes)
{
    bench_metric(c, "passes", "count", BENCH_LOWER_IS_BETTER, passes);
}

static inline uint32_t divide_up(uint32_t count, uint32_t each)
{
    return (count + each - 1) / each;
}

#ifdef __cplusplus
}
#endif

#endif
