/* Renders drawings as images. The only module that knows of gnuplot. */
#ifndef REPORTS_PLOTS_GNUPLOT_H
#define REPORTS_PLOTS_GNUPLOT_H

#include "common/base/error.h"
#include "common/base/text.h"
#include "reports/plots/drawing.h"

typedef struct {
    const Drawing *drawing;
    Text svg;
    Text png; /* of twice the drawing's pixels each way, to stay sharp on dense screens */
} Picture;

/* Fills in the images, several at a time. After a failure, the rest are left with length 0. */
bool gnuplot_render(Arena *arena, Picture *const *pictures, size_t count, Error *error);

#endif
