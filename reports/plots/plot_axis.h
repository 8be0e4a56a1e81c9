/* The axes of plots: a range, and ticks whose labels have room. */
#ifndef REPORTS_PLOTS_PLOT_AXIS_H
#define REPORTS_PLOTS_PLOT_AXIS_H

#include "common/model/comparison.h"

#include <math.h>

typedef struct {
    double low, high;
} Extent;

#define EXTENT_EMPTY ((Extent){INFINITY, -INFINITY})

/* NaN and infinity are passed over. */
void extent_add(Extent *extent, double value);
/* Adds the row's ratio, its threshold, and as much of its interval as leaves the rest legible. */
void extent_add_change(Extent *extent, const Row *row);

typedef struct {
    double value;
    const char *label;
} Tick;

typedef struct {
    double from, to; /* at the left or bottom, and at the right or top */
    bool logarithmic;
    LIST(Tick) ticks;
    bool unlabelled; /* as when a neighbouring panel shows the labels */
} PlotAxis;

/* Where a value lies, from 0 to 1. One that is out of range lies at the end. NaN stays NaN. */
double plot_axis_place(const PlotAxis *axis, double value);

/* `room` is the most labels that fit. Only a positive extent can be `logarithmic`. */
PlotAxis plot_axis_of_values(Arena *arena, Extent extent, const char *unit, bool logarithmic,
                             double room);
/* Ratios, labelled "5% slower" and "2× faster" in the words that suit `model`. */
PlotAxis plot_axis_of_changes(Arena *arena, Extent extent, const Row *model, double room);
/* Ticks at as many of the sizes as fit in `columns` characters. */
PlotAxis plot_axis_of_sizes(Arena *arena, const Axes *sizes, double columns);
/* One lane for each name, from the top down: lane `i` lies at the value `i`. */
PlotAxis plot_axis_of_lanes(Arena *arena, const Words *names);

#endif
