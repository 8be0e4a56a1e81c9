/* The search for a convolution's fastest method.
 *
 * cuDNN's own search often misjudges calls of under 100 us, and may choose a method that is several
 * times slower than the best. So its leaders are timed again, with their launches queued ahead. */
#ifndef CUDNN_SUITE_SEARCH_H
#define CUDNN_SUITE_SEARCH_H

#include "calls.h"

/* Ranks the methods that fit the call's workspace, with `suggestions` to break ties. It overwrites
 * the result. */
cudnnStatus_t search_methods(const Call *call, cudaStream_t stream, const Ranking *suggestions,
                             Ranking *ranking);

#endif
