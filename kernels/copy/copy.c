/* copy: should a benchmark wait for the device after each iteration, or once at the end?
 *
 * Both variants are one function, which copies a batch of 3-channel byte images, one copy an image.
 * Waiting after each call keeps the next copy from being queued while one runs, which no real
 * pipeline does. */
#include "copy.h"

#include <string.h>

static void prepare(BenchCase *c)
{
    double images = bench_real(c, "batch"), side = bench_real(c, "side");
    double bytes = images * 3 * side * side;
    if (bytes >= 0x1p62) {
        bench_skip(c, "it needs %.3g bytes, more than any address space", 2 * bytes);
        return;
    }
    size_t count = (size_t)bench_int(c, "batch") * copy_image_bytes(c);
    bench_buffer(c, "source", BENCH_U8, count, BENCH_INPUT);
    bench_buffer(c, "target", BENCH_U8, count, BENCH_OUTPUT);
    bench_bytes(c, 2 * bytes);
    bench_items(c, images, "images");
}

/* The host's variants, and the reference for both devices. */
static void copy_on_host(BenchCase *c)
{
    const char *source = bench_data(c, "source");
    char *target = bench_data(c, "target");
    size_t bytes = copy_image_bytes(c), images = (size_t)bench_int(c, "batch");
    for (size_t image = 0; image < images; image++)
        memcpy(target + image * bytes, source + image * bytes, bytes);
}

static void add_variants(Bench *copy, BenchDevice device, BenchStep *run)
{
    bench_variant_sync(bench_variant(copy, "sync-each", device, run), BENCH_SYNC_STREAM);
    bench_variant_sync(bench_variant(copy, "sync-once", device, run), BENCH_SYNC_NONE);
}

BENCH_MODULE(module)
{
    Bench *copy = bench_add(module, "copy", prepare);
    bench_axis(copy, "batch", BENCH_SIZE, "1:16:x2", "1:256:x2");
    bench_axis(copy, "side", BENCH_SIZE, "1024", "500,1000,1024,2000");
    bench_reference(copy, copy_on_host);
    add_variants(copy, BENCH_HOST, copy_on_host);
#ifdef WITH_CUDA
    add_variants(copy, BENCH_CUDA, copy_on_cuda);
#endif
}
