/* The command lines of Google Benchmark's compare.py, so that scripts which call it can call us:
 *
 *     [FLAG]... benchmarks A B | filters A FILTER_A FILTER_B
 *               | benchmarksfiltered A FILTER_A B FILTER_B   [OPTION FOR THE BENCHMARK]...
 */
#ifndef COMPARE_CLI_COMPARE_PY_H
#define COMPARE_CLI_COMPARE_PY_H

#include "compare/rules.h"
#include "db/operands.h"

/* Zeroed, it is an ordinary command line. */
typedef struct {
    const char *operands[2]; /* NULL unless a mode was given */
    const char *filters[2];  /* NULL in the mode "benchmarks" */
    Words benchmark_options;
    const char *dump_path, *alpha;
    bool aggregates_only, no_utest;
} ComparePy;

/* The flags that fill in a ComparePy. */
extern const Option compare_py_options[];

/* If the command line has a mode, takes it out with its operands and the benchmark's options. What
 * is left is for arguments_parse. */
bool compare_py_extract(Arena *arena, const Program *program, int *argc, char **argv,
                        ComparePy *command, Error *error);

/* Reads or runs the operands into `loaded`, and makes the two `sides`, which point into those. The
 * caller frees both lists' runs, also after a failure. */
bool compare_py_load(Arena *arena, const ComparePy *command, const Sources *sources, Runs *loaded,
                     Runs *sides, Error *error);

/* Writes the file of -d, if one was asked for, of the first two sides. */
bool compare_py_write_json(Arena *arena, const ComparePy *command, const Rules *rules,
                           const Runs *sides, Error *error);

#endif
