#include "copy.h"

void copy_on_cuda(BenchCase *c)
{
    const char *source = static_cast<const char *>(bench_data(c, "source"));
    char *target = static_cast<char *>(bench_data(c, "target"));
    size_t bytes = copy_image_bytes(c), images = static_cast<size_t>(bench_int(c, "batch"));
    for (size_t image = 0; image < images; image++)
        cudaMemcpyAsync(target + image * bytes, source + image * bytes, bytes,
                        cudaMemcpyDeviceToDevice, bench_stream(c));
}
