/* What the dynamic loader would do with a file, found out without loading it. */
#ifndef RUNNER_BUILDS_LINKAGE_H
#define RUNNER_BUILDS_LINKAGE_H

#include "common/base/error.h"
#include "common/model/results.h"

/* Every library that the file needs, directly or not, as name and resolved path, under these
 * changes to the environment. */
bool linkage_libraries(Arena *arena, const char *path, const Words *environment,
                       Properties *libraries, Error *error);

typedef struct {
    Words unique;    /* defined once for a whole process, whoever else defines them */
    Words defined;   /* exported */
    Words undefined; /* to be found in some other file */
    Words required;  /* those of them that are not weak */
    Words local;
} Symbols;

/* Adds the dynamic symbols of an ELF file. Fails if they cannot be read. */
bool linkage_symbols(Arena *arena, const char *path, Symbols *symbols, Error *error);

/* Whether loading the file flushes subnormal numbers to zero in the whole process, as -ffast-math
 * makes it before GCC 13. A stripped file does not tell. */
bool linkage_sets_fast_math(Arena *arena, const char *path);

#endif
