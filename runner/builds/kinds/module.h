/* A side that is a built module. */
#ifndef RUNNER_BUILDS_KINDS_MODULE_H
#define RUNNER_BUILDS_KINDS_MODULE_H

#include "runner/builds/kinds/kind.h"

/* A bound module keeps the symbols that it defines itself, as -Bsymbolic makes it. */
bool module_add(Build *build, const char *path, bool is_bound, Error *error);

#endif
