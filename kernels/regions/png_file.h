/* Reads and writes PNG files. It is all that knows of libpng. */
#ifndef PNG_FILE_H
#define PNG_FILE_H

#include "picture.h"

#include <stdbool.h>

/* Why a function gave false. It does not name the file. */
typedef struct {
    char text[200];
} PngProblem;

/* Sets the picture's width and height, from the header alone. */
bool png_file_read_size(const char *path, Picture *picture, PngProblem *problem);
/* Fills a picture of that size with the first channel: grey, red, or a palette entry's red. Other
 * depths are scaled to 8 bits, but neither gamma nor transparency is applied. */
bool png_file_read(const char *path, const Picture *picture, PngProblem *problem);
bool png_file_write(const char *path, const Picture *picture, PngProblem *problem);

#endif
