/* The host's part in the CUDA variants: the loop of passes, and the lives of textures and arrays.
 *
 * What a texture gives for an address that the same launch has written is undefined. So a pass
 * reads one plane and writes another, in every variant, and all take the same number of passes. */
#include "on_cuda.h"

#ifdef WITH_CUDA
#include "launchers.h"

enum { PLANES = 2 };

typedef struct {
    cudaArray_t planes[PLANES];
} Arrays;

static bool succeeds(BenchCase *c, cudaError_t status, const char *action)
{
    if (status != cudaSuccess)
        bench_fail(c, "CUDA could not %s: %s", action, cudaGetErrorString(status));
    return status == cudaSuccess;
}

void regions_prepare_cuda(BenchCase *c)
{
    uint32_t words = count_words(regions_of(c));
    size_t sections = divide_up(words, SECTION_WORDS);
    bench_buffer(c, "last change", BENCH_U32, 1, BENCH_SCRATCH);
    /* See ranking.cuh. */
    bench_buffer(c, "word ranks", BENCH_U64, sections * SECTION_WORDS, BENCH_SCRATCH);
    bench_buffer(c, "section ranks", BENCH_U32, sections, BENCH_SCRATCH);
    bench_buffer(c, "sections done", BENCH_U32, 1, BENCH_SCRATCH);
    /* See union_find.cu. */
    bench_buffer(c, "bits", BENCH_U32, words, BENCH_SCRATCH);
    bench_buffer(c, "roots", BENCH_U64, words, BENCH_SCRATCH);
    bench_buffer(c, "parents", BENCH_U32, (size_t)words * WORD_RUNS, BENCH_SCRATCH);
}

/* ---- The passes ------------------------------------------------------------------------------ */

static bool fetch_last_change(BenchCase *c, uint32_t *pass)
{
    cudaError_t status = cudaMemcpyAsync(pass, bench_data(c, "last change"), sizeof *pass,
                                         cudaMemcpyDeviceToHost, bench_stream(c));
    if (status == cudaSuccess)
        status = cudaStreamSynchronize(bench_stream(c));
    return succeeds(c, status, "finish a pass");
}

/* The last pass changes nothing, so it leaves the settled labels in both planes. */
static bool settle(BenchCase *c, const Plane planes[PLANES])
{
    uint32_t passes = 0, last_change = 0;
    launch_start(c, &planes[0]);
    while (last_change == passes) {
        passes++;
        launch_pass(c, &planes[(passes - 1) % PLANES], &planes[passes % PLANES], passes);
        if (!fetch_last_change(c, &last_change))
            return false;
    }
    regions_report_passes(c, passes);
    return true;
}

static void renumber(BenchCase *c)
{
    launch_renumbering(c);
    succeeds(c, cudaStreamSynchronize(bench_stream(c)), "renumber the labels");
}

static void find_buffers(BenchCase *c, ReadPath path, Plane planes[PLANES])
{
    planes[0] = (Plane){path, .memory = bench_data(c, "labels")};
    planes[1] = (Plane){path, .memory = bench_data(c, "spare labels")};
}

void regions_global_on_cuda(BenchCase *c)
{
    Plane planes[PLANES];
    find_buffers(c, PATH_GLOBAL, planes);
    if (settle(c, planes))
        renumber(c);
}

/* ---- Textures -------------------------------------------------------------------------------- */

enum { TEXEL_BYTES = 4 };

static bool can_fetch(BenchCase *c)
{
    return regions_of(c)->type != LABEL_DOUBLE;
}

static bool note_unless_can_fetch(BenchCase *c)
{
    if (!can_fetch(c))
        bench_note(c, "a texture cannot fetch doubles, so this reads global memory");
    return can_fetch(c);
}

static struct cudaChannelFormatDesc texel_format(BenchCase *c)
{
    bool is_float = regions_of(c)->type == LABEL_FLOAT;
    return (struct cudaChannelFormatDesc){.x = 8 * TEXEL_BYTES,
                                          .f = is_float ? cudaChannelFormatKindFloat
                                                        : cudaChannelFormatKindSigned};
}

static bool open_texture(BenchCase *c, const struct cudaResourceDesc *resource, Plane *plane)
{
    const struct cudaTextureDesc exact = {.filterMode = cudaFilterModePoint,
                                          .readMode = cudaReadModeElementType};
    return succeeds(c, cudaCreateTextureObject(&plane->texture, resource, &exact, NULL),
                    "create a texture object");
}

static void close_planes(BenchCase *c, const Plane planes[PLANES])
{
    for (const Plane *plane = planes; plane < planes + PLANES; plane++) {
        if (plane->texture)
            succeeds(c, cudaDestroyTextureObject(plane->texture), "release a texture object");
        if (plane->surface)
            succeeds(c, cudaDestroySurfaceObject(plane->surface), "release a surface object");
    }
}

void regions_set_up_texture(BenchCase *c)
{
    const struct cudaChannelFormatDesc format = texel_format(c);
    int device;
    size_t most;
    if (note_unless_can_fetch(c) && succeeds(c, cudaGetDevice(&device), "name the device") &&
        succeeds(c, cudaDeviceGetTexture1DLinearMaxWidth(&most, &format, device),
                 "give the texture limit") &&
        regions_of(c)->pixels > most)
        bench_skip(c, "%u pixels are beyond this GPU's limit of %zu for a linear texture",
                   regions_of(c)->pixels, most);
}

static bool open_linear(BenchCase *c, Plane *plane)
{
    const struct cudaResourceDesc resource = {
        .resType = cudaResourceTypeLinear,
        .res.linear = {.devPtr = plane->memory,
                       .desc = texel_format(c),
                       .sizeInBytes = (size_t)regions_of(c)->pixels * TEXEL_BYTES}};
    return open_texture(c, &resource, plane);
}

void regions_texture_on_cuda(BenchCase *c)
{
    if (!can_fetch(c)) {
        regions_global_on_cuda(c);
        return;
    }
    Plane planes[PLANES];
    find_buffers(c, PATH_TEXTURE, planes);
    if (open_linear(c, &planes[0]) && open_linear(c, &planes[1]) && settle(c, planes))
        renumber(c);
    close_planes(c, planes);
}

/* ---- Arrays ---------------------------------------------------------------------------------- */

static Arrays *arrays_of(BenchCase *c)
{
    return bench_variant_state(c, sizeof(Arrays));
}

/* An array is read as a texture and written as a surface, and each has its limit. */
static bool fits_array(BenchCase *c, uint32_t pixels, const char *extent,
                       enum cudaDeviceAttr texture_limit, enum cudaDeviceAttr surface_limit)
{
    int device, as_texture, as_surface;
    if (!succeeds(c, cudaGetDevice(&device), "name the device") ||
        !succeeds(c, cudaDeviceGetAttribute(&as_texture, texture_limit, device), "give a limit") ||
        !succeeds(c, cudaDeviceGetAttribute(&as_surface, surface_limit, device), "give a limit"))
        return false;
    uint32_t most = (uint32_t)(as_texture < as_surface ? as_texture : as_surface);
    if (pixels > most)
        bench_skip(c, "a %s of %u is beyond this GPU's limit of %u for a 2-D texture", extent,
                   pixels, most);
    return pixels <= most;
}

static bool allocate_array(BenchCase *c, cudaArray_t *array)
{
    const struct cudaChannelFormatDesc format = texel_format(c);
    cudaError_t status = cudaMallocArray(array, &format, regions_of(c)->width,
                                         regions_of(c)->height, cudaArraySurfaceLoadStore);
    if (status != cudaErrorMemoryAllocation)
        return succeeds(c, status, "allocate an array");
    bench_skip(c, "its two arrays need more GPU memory than is free");
    return false;
}

/* The arrays are allocated outside the timed call, as the other variants' buffers are. */
void regions_set_up_array(BenchCase *c)
{
    cudaArray_t *arrays = arrays_of(c)->planes;
    if (note_unless_can_fetch(c) &&
        fits_array(c, regions_of(c)->width, "width", cudaDevAttrMaxTexture2DWidth,
                   cudaDevAttrMaxSurface2DWidth) &&
        fits_array(c, regions_of(c)->height, "height", cudaDevAttrMaxTexture2DHeight,
                   cudaDevAttrMaxSurface2DHeight) &&
        allocate_array(c, &arrays[0]))
        allocate_array(c, &arrays[1]);
}

void regions_tear_down_array(BenchCase *c)
{
    for (size_t i = 0; i < PLANES; i++)
        succeeds(c, cudaFreeArray(arrays_of(c)->planes[i]), "release an array");
}

static bool open_array(BenchCase *c, cudaArray_t array, Plane *plane)
{
    const struct cudaResourceDesc resource = {.resType = cudaResourceTypeArray,
                                              .res.array.array = array};
    return open_texture(c, &resource, plane) &&
           succeeds(c, cudaCreateSurfaceObject(&plane->surface, &resource),
                    "create a surface object");
}

static bool copy_to_labels(BenchCase *c, cudaArray_t array)
{
    size_t row_bytes = (size_t)regions_of(c)->width * TEXEL_BYTES;
    cudaError_t status = cudaMemcpy2DFromArrayAsync(bench_data(c, "labels"), row_bytes, array, 0, 0,
                                                    row_bytes, regions_of(c)->height,
                                                    cudaMemcpyDeviceToDevice, bench_stream(c));
    return succeeds(c, status, "copy from an array");
}

void regions_array_on_cuda(BenchCase *c)
{
    if (!can_fetch(c)) {
        regions_global_on_cuda(c);
        return;
    }
    cudaArray_t *arrays = arrays_of(c)->planes;
    Plane planes[PLANES] = {{.path = PATH_ARRAY}, {.path = PATH_ARRAY}};
    if (open_array(c, arrays[0], &planes[0]) && open_array(c, arrays[1], &planes[1]) &&
        settle(c, planes) && copy_to_labels(c, arrays[0]))
        renumber(c);
    close_planes(c, planes);
}

/* ---- union-find ------------------------------------------------------------------------------ */

void regions_union_find_on_cuda(BenchCase *c)
{
    launch_union_find(c);
    regions_report_passes(c, 1);
}
#endif
