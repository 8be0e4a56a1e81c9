/* The convolutions of a file in nvidia_libs_test's format, each with a name of its own. */
#ifndef CUDNN_SUITE_ENTRIES_H
#define CUDNN_SUITE_ENTRIES_H

#include "../convolution.h"
#include "scanner.h"

typedef struct Entry {
    struct Entry *next;
    Convolution convolution;
    unsigned uses; /* of this name, as a label */
    char name[LONGEST_TOKEN + sizeof "#4294967295"];
} Entry;

/* These give the first entry, or NULL and a mistake. One about the whole file has line 0. */
Entry *entries_parse(const char *text, size_t length, Mistake *mistake);
Entry *entries_load(const char *path, Mistake *mistake);
void entries_free(Entry *first);

#endif
