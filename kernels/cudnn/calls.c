#include "calls.h"

#include <assert.h>

static_assert((int)MATH_TENSOR_OP == CUDNN_TENSOR_OP_MATH && (int)MATH_FMA == CUDNN_FMA_MATH,
              "Math has cuDNN's numbers");
static_assert(CUDNN_CONVOLUTION_FWD_ALGO_COUNT == 8 && CUDNN_CONVOLUTION_BWD_DATA_ALGO_COUNT == 6 &&
                  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_COUNT == 7,
              "algorithm_names has every algorithm");

static cudnnStatus_t describe_filter(const Tensor *filter, cudnnFilterDescriptor_t *descriptor)
{
    cudnnStatus_t status = cudnn->CreateFilterDescriptor(descriptor);
    return status ? status
                  : cudnn->SetFilterNdDescriptor(*descriptor, library_type(filter->type),
                                                 library_format(filter->layout), filter->rank,
                                                 filter->size);
}

static cudnnStatus_t describe_settings(const Convolution *convolution,
                                       cudnnConvolutionDescriptor_t *descriptor)
{
    cudnnStatus_t status = cudnn->CreateConvolutionDescriptor(descriptor);
    if (!status)
        status = cudnn->SetConvolutionNdDescriptor(
            *descriptor, convolution->tensors[INPUT].rank - SPACE, convolution->pad,
            convolution->stride, convolution->dilation,
            convolution->flips_filter ? CUDNN_CONVOLUTION : CUDNN_CROSS_CORRELATION,
            library_type(convolution->compute_type));
    if (!status)
        status = cudnn->SetConvolutionGroupCount(*descriptor, convolution->groups);
    if (!status)
        status = cudnn->SetConvolutionMathType(*descriptor, (cudnnMathType_t)convolution->math);
    return status;
}

cudnnStatus_t call_open(Call *call, const Convolution *convolution)
{
    *call = (Call){.convolution = convolution};
    cudnnStatus_t status = library_describe(&convolution->tensors[INPUT], &call->x);
    if (!status)
        status = library_describe(&convolution->tensors[OUTPUT], &call->y);
    if (!status)
        status = describe_filter(&convolution->tensors[FILTER], &call->w);
    if (!status)
        status = describe_settings(convolution, &call->settings);
    /* The shapes are known to be sound, so what a descriptor refuses is a type or a layout. */
    return status == CUDNN_STATUS_BAD_PARAM ? CUDNN_STATUS_NOT_SUPPORTED : status;
}

void call_close(Call *call)
{
    if (call->x)
        cudnn->DestroyTensorDescriptor(call->x);
    if (call->y)
        cudnn->DestroyTensorDescriptor(call->y);
    if (call->w)
        cudnn->DestroyFilterDescriptor(call->w);
    if (call->settings)
        cudnn->DestroyConvolutionDescriptor(call->settings);
    *call = (Call){0};
}

/* The three structs have the same members, so any of them can be read as the first. */
typedef union {
    cudnnConvolutionFwdAlgoPerf_t forward[MOST_METHODS];
    cudnnConvolutionBwdDataAlgoPerf_t data[MOST_METHODS];
    cudnnConvolutionBwdFilterAlgoPerf_t filter[MOST_METHODS];
} Results;

/* A convolution that forbids TF32 keeps its own math type, whatever cuDNN proposes. */
static Ranking rank(const Call *call, const Results *results, int count)
{
    Ranking ranking = {0};
    bool is_strict = call->convolution->math == MATH_FMA;
    for (const cudnnConvolutionFwdAlgoPerf_t *r = results->forward; count-- > 0; r++) {
        if (r->status != CUDNN_STATUS_SUCCESS)
            continue;
        Method method = {(int)r->algo, is_strict ? MATH_FMA : (Math)r->mathType};
        ranking.items[ranking.count++] = (Candidate){method, r->time};
    }
    return ranking;
}

cudnnStatus_t call_suggest(const Call *call, Ranking *ranking)
{
    Results results;
    int count = 0;
    cudnnStatus_t status;
    if (call->convolution->direction == FORWARD)
        status = cudnn->GetConvolutionForwardAlgorithm_v7(cudnn->handle, call->x, call->w,
                                                          call->settings, call->y, MOST_METHODS,
                                                          &count, results.forward);
    else if (call->convolution->direction == BACKWARD_DATA)
        status = cudnn->GetConvolutionBackwardDataAlgorithm_v7(cudnn->handle, call->w, call->y,
                                                               call->settings, call->x,
                                                               MOST_METHODS, &count, results.data);
    else
        status = cudnn->GetConvolutionBackwardFilterAlgorithm_v7(
            cudnn->handle, call->x, call->y, call->settings, call->w, MOST_METHODS, &count,
            results.filter);
    *ranking = rank(call, &results, status ? 0 : count);
    return status;
}

cudnnStatus_t call_search(const Call *call, Ranking *ranking)
{
    void *x = call->data[INPUT], *w = call->data[FILTER], *y = call->data[OUTPUT];
    Results results;
    int count = 0;
    cudnnStatus_t status;
    if (call->convolution->direction == FORWARD)
        status = cudnn->FindConvolutionForwardAlgorithmEx(
            cudnn->handle, call->x, x, call->w, w, call->settings, call->y, y, MOST_METHODS, &count,
            results.forward, call->workspace, call->workspace_bytes);
    else if (call->convolution->direction == BACKWARD_DATA)
        status = cudnn->FindConvolutionBackwardDataAlgorithmEx(
            cudnn->handle, call->w, w, call->y, y, call->settings, call->x, x, MOST_METHODS, &count,
            results.data, call->workspace, call->workspace_bytes);
    else
        status = cudnn->FindConvolutionBackwardFilterAlgorithmEx(
            cudnn->handle, call->x, x, call->y, y, call->settings, call->w, w, MOST_METHODS, &count,
            results.filter, call->workspace, call->workspace_bytes);
    *ranking = rank(call, &results, status ? 0 : count);
    return status;
}

cudnnStatus_t call_adopt(const Call *call, Method method, size_t *workspace_bytes)
{
    cudnnStatus_t status =
        cudnn->SetConvolutionMathType(call->settings, (cudnnMathType_t)method.math);
    if (status)
        return status;
    if (call->convolution->direction == FORWARD)
        return cudnn->GetConvolutionForwardWorkspaceSize(
            cudnn->handle, call->x, call->w, call->settings, call->y,
            (cudnnConvolutionFwdAlgo_t)method.algorithm, workspace_bytes);
    if (call->convolution->direction == BACKWARD_DATA)
        return cudnn->GetConvolutionBackwardDataWorkspaceSize(
            cudnn->handle, call->w, call->y, call->settings, call->x,
            (cudnnConvolutionBwdDataAlgo_t)method.algorithm, workspace_bytes);
    return cudnn->GetConvolutionBackwardFilterWorkspaceSize(
        cudnn->handle, call->x, call->y, call->settings, call->w,
        (cudnnConvolutionBwdFilterAlgo_t)method.algorithm, workspace_bytes);
}

cudnnStatus_t call_run(const Call *call, int algorithm)
{
    const Convolution *convolution = call->convolution;
    void *x = call->data[INPUT], *w = call->data[FILTER], *y = call->data[OUTPUT];
    Factor alpha = library_factor(convolution->tensors[INPUT].type, convolution->alpha);
    Factor beta = library_factor(convolution->tensors[INPUT].type, convolution->beta);
    if (convolution->direction == FORWARD)
        return cudnn->ConvolutionForward(cudnn->handle, &alpha, call->x, x, call->w, w,
                                         call->settings, (cudnnConvolutionFwdAlgo_t)algorithm,
                                         call->workspace, call->workspace_bytes, &beta, call->y, y);
    if (convolution->direction == BACKWARD_DATA)
        return cudnn->ConvolutionBackwardData(
            cudnn->handle, &alpha, call->w, w, call->y, y, call->settings,
            (cudnnConvolutionBwdDataAlgo_t)algorithm, call->workspace, call->workspace_bytes, &beta,
            call->x, x);
    return cudnn->ConvolutionBackwardFilter(
        cudnn->handle, &alpha, call->x, x, call->y, y, call->settings,
        (cudnnConvolutionBwdFilterAlgo_t)algorithm, call->workspace, call->workspace_bytes, &beta,
        call->w, w);
}
