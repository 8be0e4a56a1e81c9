/* Tensors: their element types, and where each element lies. Nothing here needs cuDNN. */
#ifndef CUDNN_SUITE_TENSOR_H
#define CUDNN_SUITE_TENSOR_H

#include <bench.h>

#ifndef COUNT_OF
#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])
#endif

typedef enum {
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_HALF,
    TYPE_BFLOAT16,
    TYPE_INT8,
    TYPE_INT32,
    TYPE_INT8X4,
} Type;

typedef struct {
    BenchType element;
    size_t bytes;
    double roundoff; /* the largest relative error of one rounding; 0 for whole numbers */
    double grain;    /* the smallest step between two values */
    double lowest, highest;
} TypeFacts;

extern const TypeFacts type_facts[];

double type_load(Type type, const void *elements, size_t index);
/* Gives each real a size from 2^exponent to twice that, or as near as the type allows. Each keeps
 * its sign and its digits. Whole numbers stay as they are. */
void type_set_exponent(Type type, void *elements, size_t count, int exponent);

typedef enum {
    LAYOUT_NCHW,
    LAYOUT_NHWC,
    LAYOUT_VECT_C, /* NCHW, but each place holds VECTOR_LANES neighbouring channels */
    LAYOUT_STRIDED,
} Layout;

enum { VECTOR_LANES = 4 };

/* Whatever the layout, dimensions are listed in this order: the batch (in a filter, the output
 * channels), the channels, and then two or three of space. */
enum { BATCH, CHANNELS, SPACE, MOST_SPACE = 3, MOST_RANK = SPACE + MOST_SPACE };

typedef struct {
    Type type;
    Layout layout;
    int rank;
    int size[MOST_RANK];
    int stride[MOST_RANK]; /* in elements; for LAYOUT_VECT_C's channels, between vectors */
} Tensor;

/* Sets the strides that the layout implies. The tensor has at most INT_MAX elements. */
void tensor_lay_out(Tensor *tensor);

/* As reals, so that they can be asked of a tensor that is too large. The span includes any gaps. */
double tensor_elements(const Tensor *tensor);
double tensor_span(const Tensor *tensor);
/* Whether each stride steps over all the dimensions of smaller stride, so that no elements meet. */
bool tensor_is_nested(const Tensor *tensor);

/* What one coordinate adds to an element's place. */
size_t tensor_offset(const Tensor *tensor, int dimension, int64_t coordinate);

#endif
