/* In place of cupti/, in a build without CUPTI's headers. */
#include "runner/trace/backends/guest.h"

#include <stdio.h>

__attribute__((visibility("default"))) int InitializeInjection(void);

int InitializeInjection(void)
{
    Ring *ring = guest_is_cuda(__builtin_return_address(0)) ? guest_open_ring() : NULL;
    if (ring) {
        snprintf(ring->reason, sizeof ring->reason,
                 "it uses CUDA, and bench-trace was built without CUPTI's headers");
        guest_close_ring(false);
    }
    return 1;
}
