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
    {"dimension", offsetof(TensorBlock, dimension), FIELD_WHOLE, INTS_FROM(1)},
    {"data_type", offsetof(TensorBlock, data_type), FIELD_CHOICE, .words = types},
    {"format", offsetof(TensorBlock, format), FIELD_CHOICE, .words = formats},
    {"stride", offsetof(TensorBlock, stride), FIELD_WHOLE, INTS_FROM(1)},
    {0},
};

static const Field filter_fields[] = {
    {"dimension", offsetof(TensorBlock, dimension), FIELD_WHOLE, INTS_FROM(1)},
    {"data_type", offsetof(TensorBlock, data_type), FIELD_CHOICE, .words = types},
    {"format", offsetof(TensorBlock, format), FIELD_CHOICE, .words = formats},
    {0},
};

static const Field convolution_fields[] = {
    {"pad", offsetof(ConvolutionBlock, pad), FIELD_WHOLE, INTS_FROM(0)},
    {"filter_stride", offsetof(ConvolutionBlock, filter_stride), FIELD_WHOLE, INTS_FROM(1)},
    {"dilation", offsetof(ConvolutionBlock, dilation), FIELD_WHOLE, INTS_FROM(1)},
    {"compute_mode", offsetof(ConvolutionBlock, compute_mode), FIELD_CHOICE, .words = types},
    {"mode", offsetof(ConvolutionBlock, mode), FIELD_CHOICE, .words = modes},
    {"math_type", offsetof(ConvolutionBlock, math_type), FIELD_CHOICE, .words = math_names},
    {"group_count", offsetof(ConvolutionBlock, group_count), FIELD_WHOLE, .least = 1,
     .most = INT_MAX},
    {0},
};

#define AT(member) offsetof(BenchmarkBlock, member)

const Field benchmark_fields[] = {
    {"label", AT(label), .kind = FIELD_STRING},
    {"input", AT(tensors[INPUT]), FIELD_MESSAGE, .fields = tensor_fields},
    {"filter", AT(tensors[FILTER]), FIELD_MESSAGE, .fields = filter_fields},
    {"output", AT(tensors[OUTPUT]), FIELD_MESSAGE, .fields = tensor_fields},
    {"convolution", AT(convolution), FIELD_MESSAGE, .fields = convolution_fields},
    {"one_minus_alpha", AT(one_minus_alpha), FIELD_REAL, ANY_FLOAT},
    {"beta", AT(beta), FIELD_REAL, ANY_FLOAT},
    {"workspace_limit", AT(workspace_limit), FIELD_WHOLE, .least = 0, .most = 0x1p64},
    {"fwd_algo", AT(algorithms[FORWARD]), FIELD_CHOICE, .words = algorithm_names[FORWARD]},
    {"bwd_data_algo", AT(algorithms[BACKWARD_DATA]), FIELD_CHOICE,
     .words = algorithm_names[BACKWARD_DATA]},
    {"bwd_filter_algo", AT(algorithms[BACKWARD_FILTER]), FIELD_CHOICE,
     .words = algorithm_names[BACKWARD_FILTER]},
    {"find_algo", AT(find_algo), FIELD_CHOICE, .words = directions},
    {0},
};
