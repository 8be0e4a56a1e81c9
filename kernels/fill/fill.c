/* fill: to set every element of a buffer to one value, is memset better than a loop?
 *
 *   loop     one element at a time, and on a GPU one element a thread
 *   memset   memset if every byte of the value is zero; otherwise the loop
 *   vector   wide stores of the value's repeated bytes, for any value, alignment and length */
#include "fill.h"

#include <limits.h>
#include <math.h>
#include <stdalign.h>
#include <string.h>

static const struct {
    size_t size, alignment;
    double largest; /* for a whole-number type; else 0 */
} types[] = {
    [FILL_CHAR] = {sizeof(char), alignof(char), SCHAR_MAX},
    [FILL_INT] = {sizeof(int), alignof(int), INT_MAX},
    [FILL_DOUBLE] = {sizeof(double), alignof(double), 0},
    [FILL_COMPLEX] = {sizeof(Complex), alignof(Complex), 0},
};

/* By the axis `call`: sync, fence, async. */
static const BenchSync waits[] = {BENCH_SYNC_DEVICE, BENCH_SYNC_STREAM, BENCH_SYNC_NONE};

/* Left untouched after the last element, so that the check sees a store that goes too far. */
enum { MARGIN_BYTES = 64 };

static Pattern make_pattern(FillType type, double value)
{
    Pattern pattern = {.as_complex = {value, 0}};
    if (type == FILL_CHAR)
        pattern.as_char = (char)(int)value;
    else if (type == FILL_INT)
        pattern.as_int = (int)value;
    for (size_t i = types[type].size; i < PATTERN_BYTES; i++)
        pattern.bytes[i] = pattern.bytes[i - types[type].size];
    return pattern;
}

static void prepare(BenchCase *c)
{
    FillType type = (FillType)bench_choice(c, "type");
    double value = bench_real(c, "value"), largest = types[type].largest;
    int64_t offset = bench_text(c, "offset") ? bench_int(c, "offset") : 0;
    if (largest > 0 && (value != floor(value) || value > largest || value < -largest - 1)) {
        bench_skip(c, "%s cannot hold %s", bench_text(c, "type"), bench_text(c, "value"));
        return;
    }
    if (offset < 0 || (size_t)offset % types[type].alignment) {
        bench_skip(c, "%s cannot start at byte %s", bench_text(c, "type"), bench_text(c, "offset"));
        return;
    }
    Fill *fill = bench_case_state(c, sizeof *fill);
    fill->type = type;
    fill->elements = (size_t)bench_int(c, "elements");
    fill->bytes = fill->elements * types[type].size;
    fill->offset = (size_t)offset;
    fill->pattern = make_pattern(type, value);
    fill->is_zero = memcmp(fill->pattern.bytes, (char[PATTERN_BYTES]){0}, PATTERN_BYTES) == 0;

    bench_buffer(c, "out", BENCH_U8, fill->offset + fill->bytes + MARGIN_BYTES, BENCH_OUTPUT);
    bench_bytes(c, (double)fill->bytes);
    bench_sync(c, waits[bench_choice(c, "call")]);
}

/* Whether `count` bytes of the buffer, from `first`, repeat the pattern. Reading in pieces spares
 * the host a copy of a buffer that may be gigabytes. */
static bool holds_pattern(BenchCase *c, size_t first, size_t count, const Pattern *pattern)
{
    unsigned char wanted[4096 + PATTERN_BYTES];
    for (size_t i = 0; i < sizeof wanted; i++)
        wanted[i] = pattern->bytes[i % PATTERN_BYTES];
    const void *piece;
    for (size_t done = 0, got; done < count; done += got) {
        got = bench_read(c, "out", first + done, count - done, &piece);
        for (size_t i = 0; i < got; i += 4096)
            if (memcmp((const char *)piece + i, wanted + done % PATTERN_BYTES,
                       got - i < 4096 ? got - i : 4096) != 0)
                return false;
    }
    return true;
}

static void check(BenchCase *c)
{
    const Fill *fill = fill_of(c);
    Pattern poison;
    memset(&poison, BENCH_POISON, sizeof poison);
    if (!holds_pattern(c, fill->offset, fill->bytes, &fill->pattern))
        bench_fail(c, "some elements are not %s", bench_text(c, "value"));
    else if (!holds_pattern(c, 0, fill->offset, &poison) ||
             !holds_pattern(c, fill->offset + fill->bytes, MARGIN_BYTES, &poison))
        bench_fail(c, "it wrote outside the elements");
}

/* `volatile` keeps the compiler from turning the loop into one of the other two variants. */
#define FILL_EACH(Type, value)             \
    do {                                   \
        volatile Type *out = start;        \
        for (size_t i = 0; i < count; i++) \
            out[i] = (value);              \
    } while (0)

static void loop_on_host(BenchCase *c)
{
    const Fill *fill = fill_of(c);
    void *start = fill_start(c);
    size_t count = fill->elements;
    Pattern pattern = fill->pattern;
    switch (fill->type) {
    case FILL_CHAR:
        FILL_EACH(char, pattern.as_char);
        break;
    case FILL_INT:
        FILL_EACH(int, pattern.as_int);
        break;
    case FILL_DOUBLE:
        FILL_EACH(double, pattern.as_double);
        break;
    case FILL_COMPLEX:
        FILL_EACH(Complex, pattern.as_complex);
        break;
    }
}

static void memset_on_host(BenchCase *c)
{
    if (fill_of(c)->is_zero)
        memset(fill_start(c), 0, fill_of(c)->bytes);
    else
        loop_on_host(c);
}

/* Writes a cache line at a time. */
static void vector_on_host(BenchCase *c)
{
    enum { LINE_WORDS = 4 };
    WideFill wide = fill_widen(c, LINE_WORDS * PATTERN_BYTES);
    const Pattern line[LINE_WORDS] = {wide.pattern, wide.pattern, wide.pattern, wide.pattern};
    const Pattern first = fill_of(c)->pattern;
    memcpy(fill_start(c), (Pattern[LINE_WORDS]){first, first, first, first}, wide.head_bytes);
    unsigned char *out = wide.words;
    for (size_t i = 0; i < wide.word_count / LINE_WORDS; i++, out += sizeof line)
        memcpy(out, line, sizeof line);
    memcpy(out, line, wide.word_count % LINE_WORDS * PATTERN_BYTES + wide.tail_bytes);
}

BENCH_MODULE(module)
{
    Bench *fill = bench_add(module, "fill", prepare);
    bench_axis(fill, "type", BENCH_CHOICE, "char,int", "char,int,double,complex");
    bench_axis(fill, "value", BENCH_REAL, "0", "0,1");
    bench_axis(fill, "call", BENCH_CHOICE, "async", "sync,fence,async");
    bench_axis(fill, "elements", BENCH_SIZE, NULL, "1K,4K:128M:x8");
    bench_axis(fill, "offset", BENCH_INT, NULL, NULL);
    bench_check(fill, check);

    bench_variant(fill, "loop", BENCH_HOST, loop_on_host);
    bench_variant(fill, "memset", BENCH_HOST, memset_on_host);
    bench_variant(fill, "vector", BENCH_HOST, vector_on_host);
#ifdef WITH_CUDA
    bench_variant(fill, "loop", BENCH_CUDA, fill_loop_on_cuda);
    bench_variant(fill, "memset", BENCH_CUDA, fill_memset_on_cuda);
    bench_variant(fill, "vector", BENCH_CUDA, fill_vector_on_cuda);
#endif
}
