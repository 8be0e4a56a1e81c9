/* NVBench's states as cases, named alike whether they come from its JSON or its CSV. */
#ifndef DB_FORMATS_NVBENCH_NVBENCH_H
#define DB_FORMATS_NVBENCH_NVBENCH_H

#include "db/formats/reader.h"

#define METRIC_BATCH_TIME "batch_time"

/* What NVBench measures of a state. Times are means, and noise is relative to them. */
typedef enum {
    FIGURE_SAMPLES,
    FIGURE_GPU_TIME,
    FIGURE_GPU_MEDIAN,
    FIGURE_GPU_NOISE,
    FIGURE_CPU_TIME,
    FIGURE_CPU_MEDIAN,
    FIGURE_CPU_NOISE,
    FIGURE_BATCH_TIME,
    FIGURE_ITEM_RATE,
    FIGURE_BYTE_RATE,
    FIGURE_COUNT
} FigureKind;

typedef struct {
    double of[FIGURE_COUNT]; /* NAN where the file has none */
} Figures;

Figures nvbench_no_figures(void);

/* Adds the case "benchmark/Device=0/N=1024". `device` is NULL for a benchmark of the CPU alone, and
 * `axes` live in the run's arena. */
Case *nvbench_add_case(Reader *reader, const char *benchmark, const char *device, const Axes *axes);
/* Adds an axis. A number is spelled in one way, however the file has it. */
void nvbench_add_axis(Reader *reader, Axes *axes, const char *name, const char *text,
                      double number);
bool nvbench_add_figures(Reader *reader, Case *c, const Figures *figures);

/* Gives a case the samples that --jsonbin saved for it, if they lie beside the JSON. */
void nvbench_add_samples(Reader *reader, Case *c, const char *recorded_path,
                         const Figures *figures);

#endif
