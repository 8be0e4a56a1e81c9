/* The generated images. Each is square, white on black, and decided by its side and a seed. */
#ifndef DRAWINGS_H
#define DRAWINGS_H

#include "picture.h"

typedef struct Drawing Drawing;

/* NULL if none has that name. */
const Drawing *drawing_find(const char *name);
void drawing_paint(const Drawing *drawing, uint64_t seed, const Picture *picture);

#endif
