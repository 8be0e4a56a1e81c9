/* cuDNN itself. It weighs hundreds of megabytes, so it is loaded only when a case needs it; the
 * dynamic loader's search, and so LD_LIBRARY_PATH, picks the version. */
#ifndef CUDNN_SUITE_LIBRARY_H
#define CUDNN_SUITE_LIBRARY_H

#include "tensor.h"

#include <cudnn.h>

#define CUDNN_FUNCTIONS(X)                       \
    X(GetVersion)                                \
    X(GetErrorString)                            \
    X(GetLastErrorString)                        \
    X(Create)                                    \
    X(SetStream)                                 \
    X(CreateTensorDescriptor)                    \
    X(SetTensorNdDescriptor)                     \
    X(SetTensorNdDescriptorEx)                   \
    X(DestroyTensorDescriptor)                   \
    X(TransformTensor)                           \
    X(CreateFilterDescriptor)                    \
    X(SetFilterNdDescriptor)                     \
    X(DestroyFilterDescriptor)                   \
    X(CreateConvolutionDescriptor)               \
    X(SetConvolutionNdDescriptor)                \
    X(SetConvolutionGroupCount)                  \
    X(SetConvolutionMathType)                    \
    X(DestroyConvolutionDescriptor)              \
    X(GetConvolutionForwardAlgorithm_v7)         \
    X(GetConvolutionBackwardDataAlgorithm_v7)    \
    X(GetConvolutionBackwardFilterAlgorithm_v7)  \
    X(FindConvolutionForwardAlgorithmEx)         \
    X(FindConvolutionBackwardDataAlgorithmEx)    \
    X(FindConvolutionBackwardFilterAlgorithmEx)  \
    X(GetConvolutionForwardWorkspaceSize)        \
    X(GetConvolutionBackwardDataWorkspaceSize)   \
    X(GetConvolutionBackwardFilterWorkspaceSize) \
    X(ConvolutionForward)                        \
    X(ConvolutionBackwardData)                   \
    X(ConvolutionBackwardFilter)

/* cudnnCreate is `cudnn->Create`, and so on. */
typedef struct {
#define DECLARE(name) __typeof__(cudnn##name) *name;
    CUDNN_FUNCTIONS(DECLARE)
#undef DECLARE
    cudnnHandle_t handle;
} Cudnn;

/* Usable once library_open has succeeded. */
extern const Cudnn *const cudnn;

/* Readies cuDNN for the case's stream, and records its version. Without it, skips the case. */
bool library_open(BenchCase *c);
/* False unless `status` is success: then it skips what cuDNN does not support, and fails the rest.
 * `what` is the thing that was asked for. */
bool library_ok(BenchCase *c, cudnnStatus_t status, const char *what);

cudnnDataType_t library_type(Type type);
cudnnTensorFormat_t library_format(Layout layout);
/* The descriptor is to be destroyed even if this fails. */
cudnnStatus_t library_describe(const Tensor *tensor, cudnnTensorDescriptor_t *descriptor);

/* alpha or beta: cuDNN wants a double for tensors of doubles, and a float for all others. */
typedef union {
    float as_float;
    double as_double;
} Factor;

Factor library_factor(Type type, double value);

#endif
