/* The fields of nvidia_libs_test's format. DATA_BFLOAT16 and the last two math types are ours. */
#include "block.h"

#include <float.h>
#include <limits.h>

/* In the order of Type, Layout, `flips_filter` and Direction. */
static const char *const types[] = {"DATA_FLOAT", "DATA_DOUBLE", "DATA_HALF",   "DATA_BFLOAT16",
                                    "DATA_INT8",  "DATA_INT32",  "DATA_INT8x4", NULL};
static const char *const formats[] = {"TENSOR_NCHW", "TENSOR_NHWC", "TENSOR_NCHW_VECT_C", NULL};
static const char *const modes[] = {"CROSS_CORRELATION", "CONVOLUTION", NULL};
static const char *const directions[] = {"CONVOLUTION_FWD", "CONVOLUTION_BWD_DATA",
                                         "CONVOLUTION_BWD_FILTER", NULL};

#define INTS_FROM(first) .repeats = true, .least = (first), .most = INT_MAX
#define ANY_FLOAT .least = -FLT_MAX, .most = FLT_MAX

static const Field tensor_fields[] = {
    {"dimension", FIELD_WHOLE, offsetof(TensorBlock, dimension), INTS_FROM(1)},
    {"data_type", FIELD_CHOICE, offsetof(TensorBlock, data_type), .words = types},
    {"format", FIELD_CHOICE, offsetof(TensorBlock, format), .words = formats},
    {"stride", FIELD_WHOLE, offsetof(TensorBlock, stride), INTS_FROM(1)},
    {0},
};

static const Field filter_fields[] = {
    {"dimension", FIELD_WHOLE, offsetof(TensorBlock, dimension), INTS_FROM(1)},
    {"data_type", FIELD_CHOICE, offsetof(TensorBlock, data_type), .words = types},
    {"format", FIELD_CHOICE, offsetof(TensorBlock, format), .words = formats},
    {0},
};

static const Field convolution_fields[] = {
    {"pad", FIELD_WHOLE, offsetof(ConvolutionBlock, pad), INTS_FROM(0)},
    {"filter_stride", FIELD_WHOLE, offsetof(ConvolutionBlock, filter_stride), INTS_FROM(1)},
    {"dilation", FIELD_WHOLE, offsetof(ConvolutionBlock, dilation), INTS_FROM(1)},
    {"compute_mode", FIELD_CHOICE, offsetof(ConvolutionBlock, compute_mode), .words = types},
    {"mode", FIELD_CHOICE, offsetof(ConvolutionBlock, mode), .words = modes},
    {"math_type", FIELD_CHOICE, offsetof(ConvolutionBlock, math_type), .words = math_names},
    {"group_count", FIELD_WHOLE, offsetof(ConvolutionBlock, group_count), .least = 1,
     .most = INT_MAX},
    {0},
};

#define AT(member) offsetof(BenchmarkBlock, member)

const Field benchmark_fields[] = {
    {"label", FIELD_STRING, .offset = AT(label)},
    {"input", FIELD_MESSAGE, AT(tensors[INPUT]), .fields = tensor_fields},
    {"filter", FIELD_MESSAGE, AT(tensors[FILTER]), .fields = filter_fields},
    {"output", FIELD_MESSAGE, AT(tensors[OUTPUT]), .fields = tensor_fields},
    {"convolution", FIELD_MESSAGE, AT(convolution), .fields = convolution_fields},
    {"one_minus_alpha", FIELD_REAL, AT(one_minus_alpha), ANY_FLOAT},
    {"beta", FIELD_REAL, AT(beta), ANY_FLOAT},
    {"workspace_limit", FIELD_WHOLE, AT(workspace_limit), .least = 0, .most = 0x1p64},
    {"fwd_algo", FIELD_CHOICE, AT(algorithms[FORWARD]), .words = algorithm_names[FORWARD]},
    {"bwd_data_algo", FIELD_CHOICE, AT(algorithms[BACKWARD_DATA]),
     .words = algorithm_names[BACKWARD_DATA]},
    {"bwd_filter_algo", FIELD_CHOICE, AT(algorithms[BACKWARD_FILTER]),
     .words = algorithm_names[BACKWARD_FILTER]},
    {"find_algo", FIELD_CHOICE, AT(find_algo), .words = directions},
    {0},
};
