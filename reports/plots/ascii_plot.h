/* Renders a drawing's panels in characters, for a terminal. It needs no gnuplot, which the machines
 * that have the GPUs often lack. */
#ifndef REPORTS_PLOTS_ASCII_PLOT_H
#define REPORTS_PLOTS_ASCII_PLOT_H

#include "reports/plots/drawing.h"

#include <stdio.h>

/* The panels come one under the other, each with its legend, in 80 columns or a little more. */
void ascii_plot_print(FILE *out, const Drawing *drawing, bool color);

#endif
