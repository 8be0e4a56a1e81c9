/* out = in * weights, on either device, for variants with good habits and bad ones. */
#ifndef HABITS_H
#define HABITS_H

#include <bench.h>

enum { ELEMENTS = 1 << 15 };

typedef enum { ALWAYS, IF_POISONED, IF_WRONG } Condition;

typedef struct {
    const float *in, *weights;
    float *out;
    int first, end;
    Condition condition;
    float factor; /* 1 for the right answer */
} Product;

typedef struct {
    void (*multiply)(BenchCase *c, Product product);
    void (*copy)(BenchCase *c, float *to, const float *from); /* ELEMENTS of them */
    float *(*allocate)(void);
    void (*release)(float *memory);
} Machine;

#ifdef __cplusplus
extern "C" {
#endif

Product product_of(BenchCase *c);

extern const Machine cuda_machine;
void habits_add_cuda_variants(Bench *bench);

#ifdef __cplusplus
}
#endif

#endif
