/* cuDNN's convolution functions, with one spelling for all three directions. They are its legacy
 * interface, which is the only one that names algorithms. */
#ifndef CUDNN_SUITE_CALLS_H
#define CUDNN_SUITE_CALLS_H

#include "library.h"
#include "ranking.h"

typedef struct {
    const Convolution *convolution;
    cudnnTensorDescriptor_t x, y;
    cudnnFilterDescriptor_t w;
    cudnnConvolutionDescriptor_t settings;
    /* On the device; only call_search and call_run need them. */
    void *data[OPERANDS], *workspace;
    size_t workspace_bytes;
} Call;

/* Close it even if opening fails. Closing takes a Call of zeros too. */
cudnnStatus_t call_open(Call *call, const Convolution *convolution);
void call_close(Call *call);

/* Rank by cuDNN's heuristics, or by timing each algorithm that fits the workspace. */
cudnnStatus_t call_suggest(const Call *call, Ranking *ranking);
cudnnStatus_t call_search(const Call *call, Ranking *ranking);

/* Sets the method's math type, for call_run too, and gives the workspace that it then needs. */
cudnnStatus_t call_adopt(const Call *call, Method method, size_t *workspace_bytes);
cudnnStatus_t call_run(const Call *call, int algorithm);

#endif
