/* What a sweep's own plot shares with the small multiples. */
#ifndef REPORTS_PLOTS_SWEEP_H
#define REPORTS_PLOTS_SWEEP_H

#include "reports/plots/drawing.h"

/* Adds the sweep's sizes to `sizes`, and its ratios to `ratios`. */
void sweep_measure(Arena *arena, const Sweep *sweep, Axes *sizes, Extent *ratios);
/* An axis of the sweep's ratios that rises where its plot's after curve does. */
PlotAxis sweep_ratio_plot_axis(Arena *arena, const Sweep *sweep, Extent ratios, double room);
/* Draws the ratios with their intervals, the threshold and the crossovers. */
void sweep_draw_ratios(Panel *panel, const Sweep *sweep);

#endif
