/* bench-worker: the host of the worker's library, for modules. */
#include "runner/worker/worker.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--list-gpus") == 0) {
        enum { MOST_GPUS = 64 };
        int capabilities[MOST_GPUS], count = bench_worker_gpu_capabilities(capabilities, MOST_GPUS);
        for (int i = 0; i < count; i++)
            printf("sm_%d\n", capabilities[i]); /* as nvcc lists its targets */
        return 0;
    }
    setvbuf(stdout, NULL, _IOLBF, 0); /* what a module prints just before a crash is not lost */
    int code = bench_worker_serve(NULL, NULL);
    if (code)
        fputs("bench-worker: this program is for bench-run to start\n", stderr);
    return code;
}
