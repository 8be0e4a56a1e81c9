/* cudnn-transform: between NCHW and NHWC, does a kernel for just that beat cuDNN's general one?
 *
 *   cudnn   cudnnTransformTensor
 *   tiled   a transpose through shared memory */
#include "library.h"
#include "shapes.h"
#include "suite.h"
#include "transpose.h"

#include <string.h>

/* By the axis `type`. The result is declared as bits, so that it has to be exact. */
static const struct {
    Type type;
    BenchType bits;
} types[] = {
    {TYPE_FLOAT, BENCH_U32},
    {TYPE_HALF, BENCH_U16},
    {TYPE_BFLOAT16, BENCH_U16},
    {TYPE_DOUBLE, BENCH_U64},
};

typedef struct {
    Tensor from, to;
    Matrices matrices;
} Transform;

typedef struct {
    cudnnTensorDescriptor_t from, to;
} Descriptors;

static Transform *transform_of(BenchCase *c)
{
    return bench_case_state(c, sizeof(Transform));
}

static Tensor tensor_of(const ImageShape *shape, Type type, Layout layout)
{
    Tensor tensor = {type, layout, SPACE + 2,
                     .size = {shape->batch, shape->channels, shape->side, shape->side}};
    tensor_lay_out(&tensor);
    return tensor;
}

static void prepare(BenchCase *c)
{
    const ImageShape *shape = bench_listed(c);
    Type type = types[bench_choice(c, "type")].type;
    bool to_nhwc = strcmp(bench_text(c, "direction"), "NCHW-to-NHWC") == 0;
    unsigned channels = (unsigned)shape->channels, pixels = (unsigned)(shape->side * shape->side);
    Transform *transform = transform_of(c);
    *transform = (Transform){
        tensor_of(shape, type, to_nhwc ? LAYOUT_NCHW : LAYOUT_NHWC),
        tensor_of(shape, type, to_nhwc ? LAYOUT_NHWC : LAYOUT_NCHW),
        {(unsigned)shape->batch, to_nhwc ? channels : pixels, to_nhwc ? pixels : channels,
         type_facts[type].bytes},
    };
    size_t count = (size_t)tensor_elements(&transform->from);
    bench_buffer(c, "from", type_facts[type].element, count, BENCH_INPUT);
    bench_buffer(c, "to", types[bench_choice(c, "type")].bits, count, BENCH_OUTPUT);
    bench_bytes(c, 2 * (double)(count * type_facts[type].bytes));
}

/* Goes by the tensors' strides, which owe nothing to the matrices that `tiled` is given. Pixels
 * follow one another evenly in both layouts, and are taken in strips that stay in the cache. */
static inline void move_elements(const Transform *transform, const char *from, char *to,
                                 size_t bytes)
{
    enum { STRIP = 16, WIDTH = SPACE + 1 };
    const int *size = transform->from.size;
    const int *source = transform->from.stride, *target = transform->to.stride;
    int pixels = size[SPACE] * size[WIDTH];
    for (int n = 0; n < size[BATCH]; n++)
        for (int strip = 0; strip < pixels; strip += STRIP)
            for (int c = 0; c < size[CHANNELS]; c++)
                for (int p = strip; p < pixels && p < strip + STRIP; p++) {
                    int here = n * source[BATCH] + c * source[CHANNELS] + p * source[WIDTH];
                    int there = n * target[BATCH] + c * target[CHANNELS] + p * target[WIDTH];
                    memcpy(to + (size_t)there * bytes, from + (size_t)here * bytes, bytes);
                }
}

/* With a constant size, the copy is one instruction. */
static void reference(BenchCase *c)
{
    const Transform transform = *transform_of(c);
    const char *from = bench_data(c, "from");
    char *to = bench_data(c, "to");
    if (transform.matrices.element_bytes == 2)
        move_elements(&transform, from, to, 2);
    else if (transform.matrices.element_bytes == 4)
        move_elements(&transform, from, to, 4);
    else
        move_elements(&transform, from, to, 8);
}

static void set_up_cudnn(BenchCase *c)
{
    Descriptors *descriptors = bench_variant_state(c, sizeof *descriptors);
    if (library_open(c) &&
        library_ok(c, library_describe(&transform_of(c)->from, &descriptors->from), "the source"))
        library_ok(c, library_describe(&transform_of(c)->to, &descriptors->to), "the result");
}

static void run_cudnn(BenchCase *c)
{
    const Descriptors *descriptors = bench_variant_state(c, sizeof *descriptors);
    Type type = transform_of(c)->from.type;
    Factor one = library_factor(type, 1), zero = library_factor(type, 0);
    library_ok(c,
               cudnn->TransformTensor(cudnn->handle, &one, descriptors->from, bench_data(c, "from"),
                                      &zero, descriptors->to, bench_data(c, "to")),
               "this transform");
}

static void tear_down_cudnn(BenchCase *c)
{
    const Descriptors *descriptors = bench_variant_state(c, sizeof *descriptors);
    if (descriptors->from)
        cudnn->DestroyTensorDescriptor(descriptors->from);
    if (descriptors->to)
        cudnn->DestroyTensorDescriptor(descriptors->to);
}

static void run_tiled(BenchCase *c)
{
    transpose_launch(transform_of(c)->matrices, bench_data(c, "from"), bench_data(c, "to"),
                     bench_stream(c));
}

void transform_declare(BenchModule *module)
{
    Bench *bench = bench_add(module, "cudnn-transform", prepare);
    bench_axis(bench, "shape", BENCH_CHOICE, NULL, NULL);
    bench_axis(bench, "direction", BENCH_CHOICE, NULL, "NCHW-to-NHWC,NHWC-to-NCHW");
    bench_axis(bench, "type", BENCH_CHOICE, "float", "float,half,bfloat16,double");
    for (const ImageShape *shape = transform_shapes; shape->name; shape++)
        bench_list_case(bench, BENCH_FULL_NARROW, shape, "shape", shape->name, NULL);
    bench_reference(bench, reference);
    bench_variant_set_up(bench_variant(bench, "cudnn", BENCH_CUDA, run_cudnn), set_up_cudnn,
                         tear_down_cudnn);
    bench_variant(bench, "tiled", BENCH_CUDA, run_tiled);
}
