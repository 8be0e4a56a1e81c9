/* The work as an NVBench program. The extra work is no axis, or the two sides would not match. */
#include "../work.h"

#include <nvbench/main.cuh>
#include <nvbench/nvbench.cuh>
#include <stdlib.h>

static void work(nvbench::state &state)
{
    int index = int(state.get_int64("case")), extra = atoi(getenv("EXTRA_PERCENT"));
    work_prepare();
    state.exec([=](nvbench::launch &launch) { work_launch(index, extra, launch.get_stream()); });
}

NVBENCH_BENCH(work).add_int64_axis("case", nvbench::range(0, WORK_CASES - 1));
NVBENCH_MAIN
