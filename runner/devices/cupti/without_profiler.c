/* In place of profiler/, in a build whose CUPTI has no range profiler. */
#include "kernels/bench.h"
#include "runner/devices/probe.h"

BENCH_EXPORT ProbeEntry probe_open_cycles;

const Probe *probe_open_cycles(const char **reason)
{
    *reason = "bench-run was built with a CUPTI that is too old to count cycles: build it with "
              "CUDA 12.6 or later, or use --timing kernel-duration";
    return NULL;
}
