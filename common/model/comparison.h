/* A finished comparison: what compare/ decides and reports/ renders. It points into the runs that
 * it compares, which must outlive it. A number that does not exist is NAN. */
#ifndef COMMON_MODEL_COMPARISON_H
#define COMMON_MODEL_COMPARISON_H

#include "common/base/units.h"
#include "common/model/causes.h"
#include "common/model/results.h"

/* In the order in which reports list them. */
typedef enum {
    VERDICT_FAILED,
    VERDICT_REGRESSED,
    VERDICT_IMPROVED,
    VERDICT_CHANGED,
    VERDICT_SAME,
    VERDICT_INCONCLUSIVE,
    VERDICT_ADDED,
    VERDICT_REMOVED,
    VERDICT_SKIPPED,
    VERDICT_COUNT
} Verdict;

/* From the strongest to the weakest. */
typedef enum {
    EVIDENCE_PAIRED,
    EVIDENCE_HISTORY,
    EVIDENCE_PROCESSES,
    EVIDENCE_SAMPLES,
    EVIDENCE_SUMMARY,
    EVIDENCE_SINGLE,
    EVIDENCE_NONE
} Evidence;

/* One side of a row. */
typedef struct {
    const Case *source;   /* NULL if this side lacks the case */
    const Series *series; /* NULL if it lacks the metric */
    double value;         /* the median; NAN if there is no usable value */
    double low, high;     /* the quartiles around it */
    size_t samples, processes;
    bool is_summary;  /* of one process's samples, whose quartiles are then not known */
    bool is_imported; /* another tool measured it */
} Measure;

typedef enum {
    DIFFERENCE_ATTRIBUTE,
    DIFFERENCE_KERNEL, /* in the name, the facts or the code of a pair */
    DIFFERENCE_KERNEL_ADDED,
    DIFFERENCE_KERNEL_DROPPED,
    DIFFERENCE_LAUNCHES, /* in one call */
    /* Between traced cases: */
    DIFFERENCE_MEAN_SIZE,
    DIFFERENCE_SHAPE_MIX,
    DIFFERENCE_SIGNATURE,
} DifferenceKind;

/* One way in which the two sides' code differs. */
typedef struct {
    DifferenceKind kind;
    const char *attribute;
    const KernelFacts *before, *after;
} Difference;
typedef LIST(Difference) Differences;

/* Causes that several rows of a sweep share: the first `count` causes of `example`. */
typedef struct {
    const struct Row *example;
    const Axis *size; /* of the example */
    size_t count;
} SharedCauses;

/* One metric of one case. */
typedef struct Row {
    const Case *subject; /* for the name and axes: the before side's case, else the after side's */
    const char *metric, *unit;
    Better better;
    Measure before, after;
    double ratio;     /* after over before */
    double low, high; /* its 95% interval */
    double p;         /* Mann-Whitney, two-sided */
    double threshold;
    Evidence evidence;
    Verdict verdict;
    bool is_newly_broken; /* after newly fails, is skipped or is invalid */
    Notes notes;
    const Note *doubt;        /* the one that says why it has no ratio or is inconclusive */
    Differences differences;  /* of a row that changed */
    Causes causes;            /* of such a row, the likeliest first */
    const char *cause_kernel; /* the one of several in which the change lies, or NULL */
    const SharedCauses *shared_causes; /* with other rows of its sweep, or NULL */
    const struct Row *wall;     /* the case's wall time, where that is far from this, the GPU's */
    struct Row *elapsed, *busy; /* of a trace's total or range */
    double growth_in_all;       /* of a traced time: in the seconds of all its calls; else 0 */
} Row;
typedef LIST(Row *) Rows;

/* Lists of rows under a key, in order of first appearance. */
typedef struct {
    LIST(Rows *) lists;
    Map by_key;
} Groups;

void groups_add(Arena *arena, Groups *groups, const char *key, Row *row);

/* The faster side changes somewhere between two of a sweep's rows: the last that moved one way, and
 * the first that moved the other. */
typedef struct {
    size_t from, to;
} Crossover;
typedef LIST(Crossover) Crossovers;

/* The rows of one benchmark and metric that differ only in their size axis. */
typedef struct {
    const char *benchmark, *axis;
    Axes fixed;
    Rows rows; /* at least two, by rising size */
    Crossovers crossovers;
} Sweep;

typedef struct {
    const char *label;
    const Run *run;
} Side;

typedef enum { FROM_ROW, FROM_IDLE, FROM_OVERLAP } ContributionSource;

/* A part of the change in a traced program's time. */
typedef struct {
    ContributionSource source;
    const Row *row; /* with FROM_ROW */
    double seconds; /* after minus before */
} Contribution;
typedef LIST(Contribution) Contributions;

/* Two traced programs, each as a whole. */
typedef struct {
    const Row *total;            /* NULL unless it is among the rows, and has a ratio */
    Contributions contributions; /* the largest few, from the largest */
    bool has_ranges;             /* as its rows, which may be nested, and so do not add up */
    double steps;       /* after's steps over before's, with --skip. It divides after's sums */
    Rows slower_shapes; /* of kernels whose own rows are not slower */
} Whole;

/* Its elapsed time if that changed, else its GPU time if that changed, else NULL. */
const Row *whole_changed(const Whole *whole);

typedef struct {
    Side before, after;
    double threshold; /* for rows without one of their own */
    double geomean;   /* of the ratios of `geomean_metric`, over `geomean_rows` rows */
    const char *geomean_metric;
    size_t geomean_rows;
    Whole whole;
    size_t tally[VERDICT_COUNT];
    Words warnings;
    Words other_metrics; /* the first few that a table has, and that were not compared */
    bool is_in_doubt;    /* a table may have been misread; a warning says why */
    Words gate_reasons;  /* for which it does not pass */
    Rows rows;
    bool sorted; /* by --sort. If not, the rows of a benchmark, and of a sweep, are adjacent */
    LIST(Sweep *) sweeps;
} Comparison;

bool comparison_is_of_traces(const Comparison *comparison);

/* Everything that one command compared: each later side against the first. */
typedef struct {
    LIST(Comparison *) comparisons;
    const char *command;
} Findings;

/* The names in JSON and CSV: "regressed", "paired". What is unknown or absent is NULL. */
const char *verdict_name(Verdict verdict);
const char *evidence_name(Evidence evidence);

/* Improved or regressed; or changed, if the better direction is not known. */
Verdict verdict_of_change(Better better, bool rose);
/* Positive for a regression and negative for an improvement, on a log scale; 0 without a ratio.
 * Where the better direction is unknown, a rise counts as worse. */
double row_harm(const Row *row);
/* +1 or -1 for a row that surely rose or fell, else 0. */
int row_direction(const Row *row);
/* Whether a traced row takes longer on the clock, whatever its own verdict. */
bool row_is_slower_by_clock(const Row *row);

/* The size of the sweep's row at `index`. */
const Axis *sweep_size(const Sweep *sweep, size_t index);

#endif
