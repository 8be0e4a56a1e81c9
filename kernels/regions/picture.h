/* An image of one channel, as it is drawn or read from a file. */
#ifndef PICTURE_H
#define PICTURE_H

#include <stdint.h>

typedef struct {
    uint32_t width, height;
    uint8_t *values; /* row after row, from 0 to 255; the caller's memory */
} Picture;

#endif
