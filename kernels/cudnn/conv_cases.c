#include "conv_cases.h"

#include "shapes.h"
#include "textproto/entries.h"

#include <stdio.h>
#include <string.h>

/* A file's entries keep apart from the built-in shapes by this, and can be filtered by it. */
#define FILE_PREFIX "file:"

#define TYPE_WORDS "float,true-float,half,true-half,bfloat16,double"

static const struct {
    Type data, compute;
    Math math;
} precisions[] = {
    {TYPE_FLOAT, TYPE_FLOAT, MATH_TENSOR_OP},    {TYPE_FLOAT, TYPE_FLOAT, MATH_FMA},
    {TYPE_HALF, TYPE_FLOAT, MATH_TENSOR_OP},     {TYPE_HALF, TYPE_HALF, MATH_TENSOR_OP},
    {TYPE_BFLOAT16, TYPE_FLOAT, MATH_TENSOR_OP}, {TYPE_DOUBLE, TYPE_DOUBLE, MATH_DEFAULT},
};

/* One layout for all three tensors, or the input's, the filter's and the output's. */
#define LAYOUT_WORDS                                                         \
    "NCHW,NHWC,NCHW-NCHW-NHWC,NCHW-NHWC-NCHW,NCHW-NHWC-NHWC,NHWC-NCHW-NCHW," \
    "NHWC-NCHW-NHWC,NHWC-NHWC-NCHW"

static Layout layout_of(const char *word, Operand operand)
{
    if (strchr(word, '-'))
        word += operand * strlen("NCHW-");
    return strncmp(word, "NHWC", strlen("NHWC")) == 0 ? LAYOUT_NHWC : LAYOUT_NCHW;
}

static bool is_built_in(BenchCase *c)
{
    return strncmp(bench_text(c, "shape"), FILE_PREFIX, strlen(FILE_PREFIX)) != 0;
}

static Convolution from_shape(BenchCase *c, const Shape *shape)
{
    int precision = bench_choice(c, "type");
    int height = shape->filter_height, width = shape->filter_width;
    Convolution convolution = {
        .tensors[INPUT].size = {shape->batch, shape->channels, shape->side, shape->side},
        .tensors[FILTER].size = {shape->outputs, shape->channels / shape->groups, height, width},
        .pad = {shape->is_padded ? height / 2 : 0, shape->is_padded ? width / 2 : 0},
        .stride = {shape->stride, shape->stride},
        .dilation = {1, 1},
        .groups = shape->groups,
        .direction = (Direction)bench_choice(c, "direction"),
        .alpha = 1,
        .compute_type = precisions[precision].compute,
        .math = precisions[precision].math,
        .algorithm = ANY_ALGORITHM,
        .workspace_limit = DEFAULT_WORKSPACE_LIMIT,
    };
    const int rank = SPACE + 2;
    for (int d = 0; d < rank; d++)
        convolution.tensors[OUTPUT].size[d] = (int)convolution_output_size(&convolution, d);
    for (Operand operand = 0; operand < OPERANDS; operand++) {
        Tensor *tensor = &convolution.tensors[operand];
        bool is_depthwise_filter = operand == FILTER && shape == &depthwise_shape;
        tensor->type = precisions[precision].data;
        tensor->layout =
            is_depthwise_filter ? LAYOUT_NCHW : layout_of(bench_text(c, "layout"), operand);
        tensor->rank = rank;
        tensor_lay_out(tensor);
    }
    return convolution;
}

static double axis_or(BenchCase *c, const char *axis, double otherwise)
{
    return bench_text(c, axis) ? bench_real(c, axis) : otherwise;
}

Convolution conv_cases_get(BenchCase *c)
{
    Convolution convolution =
        is_built_in(c) ? from_shape(c, bench_listed(c)) : *(const Convolution *)bench_listed(c);
    convolution.alpha = axis_or(c, "alpha", convolution.alpha);
    convolution.beta = axis_or(c, "beta", convolution.beta);
    convolution.workspace_limit = axis_or(c, "workspace", convolution.workspace_limit);
    return convolution;
}

static void list_depthwise(Bench *bench)
{
    static const char *const types[] = {"float", "half", "true-half"};
    const Shape *shape = &depthwise_shape;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        bench_list_case(bench, BENCH_FULL_NARROW, shape, "shape", shape->name, "type", types[i],
                        "layout", "NCHW", NULL);
        bench_list_case(bench, BENCH_FULL_NARROW, shape, "shape", shape->name, "type", types[i],
                        "layout", "NHWC", "direction", direction_names[FORWARD], NULL);
    }
}

static void list_file(BenchModule *module, Bench *bench, const char *path)
{
    static Entry *entries; /* the cases point into them until the process ends */
    Mistake mistake = {0};
    if (!entries && !(entries = entries_load(path, &mistake))) {
        if (mistake.line)
            bench_refuse(module, "%s:%d: %s", path, mistake.line, mistake.message);
        else
            bench_refuse(module, "cannot use '%s' as proto_path: %s", path, mistake.message);
    }
    for (const Entry *entry = entries; entry; entry = entry->next) {
        char shape[sizeof FILE_PREFIX + sizeof entry->name];
        snprintf(shape, sizeof shape, FILE_PREFIX "%s", entry->name);
        bench_list_case(bench, BENCH_BRIEF, &entry->convolution, "shape", shape, "direction",
                        direction_names[entry->convolution.direction], NULL);
    }
}

void conv_cases_declare(BenchModule *module, Bench *bench)
{
    bench_axis(bench, "shape", BENCH_CHOICE, NULL, NULL);
    bench_axis(bench, "direction", BENCH_CHOICE, NULL, "forward,backward-data,backward-filter");
    bench_axis(bench, "layout", BENCH_CHOICE, "NCHW,NHWC", LAYOUT_WORDS);
    bench_axis(bench, "type", BENCH_CHOICE, "float", TYPE_WORDS);
    bench_axis(bench, "alpha", BENCH_REAL, NULL, NULL);
    bench_axis(bench, "beta", BENCH_REAL, NULL, NULL);
    bench_axis(bench, "workspace", BENCH_INT, NULL, NULL);
    bench_axis_when(bench, "layout", is_built_in);
    bench_axis_when(bench, "type", is_built_in);

    for (const Shape *shape = inception_shapes; shape->name; shape++)
        bench_list_case(bench, BENCH_FULL_NARROW, shape, "shape", shape->name, NULL);
    list_depthwise(bench);
    const char *path = bench_option(module, "proto_path");
    if (path)
        list_file(module, bench, path);
}
