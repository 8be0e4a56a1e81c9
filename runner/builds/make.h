/* Makes builds ready to run: checks them out, builds and compiles them, as each needs. */
#ifndef RUNNER_BUILDS_MAKE_H
#define RUNNER_BUILDS_MAKE_H

#include "runner/builds/build.h"

typedef struct {
    const char *git_range, *command; /* --git and --build; may be NULL */
    const char *workspace;           /* a folder for all that is made; NULL if nothing will be */
    const char *range_by_hash;       /* `git_range` as builds_check_out has resolved it */
} Recipe;

/* Whether making these builds will need a workspace. */
bool builds_need_workspace(const Builds *builds, const char *git_range);

/* With `git_range`, gives the two builds their sources. Separate from builds_make, because a fault
 * here lies in the command line, and a fault there in the code. */
bool builds_check_out(const Builds *builds, Recipe *recipe, Error *error);
/* Fills in what each build became. */
bool builds_make(const Builds *builds, const Recipe *recipe, Error *error);

#endif
