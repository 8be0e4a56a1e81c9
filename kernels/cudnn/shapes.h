/* The built-in shapes. They, and their names, are those of Google's nvidia_libs_test. */
#ifndef CUDNN_SUITE_SHAPES_H
#define CUDNN_SUITE_SHAPES_H

#include <stdbool.h>

typedef struct {
    const char *name; /* NULL ends the table */
    int batch, side, channels, outputs;
    int filter_height, filter_width, stride;
    bool is_padded; /* by half the filter */
    int groups;
} Shape;

/* Layers of the Inception networks. */
extern const Shape inception_shapes[];
extern const Shape depthwise_shape;

typedef struct {
    const char *name; /* NULL ends the table */
    int batch, side, channels;
} ImageShape;

/* Inputs of those layers. */
extern const ImageShape transform_shapes[];

#endif
