/* A build: the user's code for one side, or for all sides, on its way to being something to run. */
#ifndef RUNNER_BUILDS_BUILD_H
#define RUNNER_BUILDS_BUILD_H

#include "common/base/list.h"
#include "runner/builds/git/git.h"

typedef struct {
    Arena *arena; /* its own, since builds are compiled side by side */

    /* What was asked for: */
    const char *label; /* NULL if the sides are variants within it */
    Words files;       /* none for the built-in experiments */
    const char *nvcc;  /* NULL to look for it */
    Words cflags, environment;
    Words allowed; /* folders in the user's trees that a revision may read all the same */

    /* Where it is made: */
    const char *folder; /* for what is made; removed at the end */
    const char *root;   /* where compilers run, and `files` start from; NULL for here */
    Words forbidden;    /* the user's work trees, if this is a revision and so must not read them */

    /* What it became: modules, or else a program. */
    bool has_failed;
    Words modules;
    const char *program;
    const char *source; /* for people */
    Revision revision;
    Words warnings;
} Build;
typedef LIST(Build) Builds;

#endif
