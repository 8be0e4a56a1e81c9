/* What the host and CUDA halves of `fill` share. */
#ifndef FILL_H
#define FILL_H

#include <bench.h>

#ifdef __cplusplus
extern "C" {
#endif

/* In the order of the axis `type`. */
typedef enum { FILL_CHAR, FILL_INT, FILL_DOUBLE, FILL_COMPLEX } FillType;

typedef struct {
    double real, imaginary;
} Complex;

enum { PATTERN_BYTES = 16 };

/* The value, repeated to the width of one wide store. */
typedef union {
    unsigned char bytes[PATTERN_BYTES];
    char as_char;
    int as_int;
    double as_double;
    Complex as_complex;
} Pattern;

typedef struct {
    FillType type;
    size_t elements, bytes;
    size_t offset; /* of the first element in the buffer, in bytes */
    Pattern pattern;
    bool is_zero; /* in every byte, which -0.0 is not */
} Fill;

/* A fill cut for wide stores: loose bytes up to an aligned address, whole words, and loose bytes.
 */
typedef struct {
    unsigned char *words;
    size_t head_bytes, word_count, tail_bytes;
    Pattern pattern; /* turned so that it starts at `words` */
} WideFill;

const Fill *fill_of(BenchCase *c);
void *fill_start(BenchCase *c);
/* `alignment` is a multiple of PATTERN_BYTES. */
WideFill fill_widen(BenchCase *c, size_t alignment);

BenchStep fill_loop_on_cuda, fill_memset_on_cuda, fill_vector_on_cuda;

#ifdef __cplusplus
}
#endif

#endif
