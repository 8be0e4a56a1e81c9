/* Tells which kind a file is, and adds it to its build. */
#ifndef RUNNER_BUILDS_KINDS_KINDS_H
#define RUNNER_BUILDS_KINDS_KINDS_H

#include "runner/builds/build.h"

bool kinds_add_file(Build *build, const char *name, Error *error);

#endif
