/* A case of `fill`, as both of its halves see it. */
#include "fill.h"

const Fill *fill_of(BenchCase *c)
{
    return bench_case_state(c, sizeof(Fill));
}

void *fill_start(BenchCase *c)
{
    return (char *)bench_data(c, "out") + fill_of(c)->offset;
}

WideFill fill_widen(BenchCase *c, size_t alignment)
{
    const Fill *fill = fill_of(c);
    unsigned char *start = fill_start(c);
    size_t head = (alignment - (uintptr_t)start % alignment) % alignment;
    if (head > fill->bytes)
        head = fill->bytes;
    WideFill wide = {.words = start + head,
                     .head_bytes = head,
                     .word_count = (fill->bytes - head) / PATTERN_BYTES,
                     .tail_bytes = (fill->bytes - head) % PATTERN_BYTES};
    for (size_t i = 0; i < PATTERN_BYTES; i++)
        wide.pattern.bytes[i] = fill->pattern.bytes[(head + i) % PATTERN_BYTES];
    return wide;
}
