/* The kernels' launchers, for on_cuda.c. Each queues its work on the case's stream. */
#ifndef LAUNCHERS_H
#define LAUNCHERS_H

#include "problem.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    WORD_RUNS = WORD_PIXELS / 2, /* the most stretches of foreground that a word can hold */
    SECTION_WORDS = 512,         /* one block's share when roots are counted */
};

/* Each row starts a word. */
static inline uint32_t count_words(const Regions *regions)
{
    return divide_up(regions->width, WORD_PIXELS) * regions->height;
}

typedef enum { PATH_GLOBAL, PATH_TEXTURE, PATH_ARRAY } ReadPath;

/* A whole image of labels, and the ways to it. */
typedef struct {
    ReadPath path;
    void *memory;                /* but for PATH_ARRAY */
    cudaTextureObject_t texture; /* but for PATH_GLOBAL */
    cudaSurfaceObject_t surface; /* for PATH_ARRAY */
} Plane;

/* Labels each foreground pixel with its index, counted from 1, and clears "last change". */
void launch_start(BenchCase *c, const Plane *to);
/* Writes `number` to "last change" if any label falls. */
void launch_pass(BenchCase *c, const Plane *from, const Plane *to, uint32_t number);
/* Turns the settled indices in "labels" into 1 to N. */
void launch_renumbering(BenchCase *c);

void launch_union_find(BenchCase *c);

#ifdef __cplusplus
}

template <typename Element> Element *buffer_of(BenchCase *c, const char *name)
{
    return static_cast<Element *>(bench_data(c, name));
}

/* Calls `launch` with a zero of the case's label type. */
template <typename Launch> void with_label_type(BenchCase *c, Launch launch)
{
    switch (regions_of(c)->type) {
    case LABEL_FLOAT:
        return launch(float{});
    case LABEL_INT:
        return launch(int{});
    case LABEL_DOUBLE:
        return launch(double{});
    }
}
#endif

#endif
