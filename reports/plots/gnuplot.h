/* Renders drawings as images. The only module that knows of gnuplot. */
#ifndef REPORTS_PLOTS_GNUPLOT_H
#define REPORTS_PLOTS_GNUPLOT_H

#include "common/error.h"
#include "common/text.h"
#include "reports/plots/drawing.h"

/* A PNG has twice the drawing's pixels each way, to stay sharp on dense screens. */
typedef enum { IMAGE_SVG, IMAGE_PNG } ImageType;

bool gnuplot_render(Arena *arena, const Drawing *drawing, ImageType type, Text *image,
                    Error *error);

#endif
