/* C++ symbols as their authors wrote them. */
#ifndef RUNNER_DEMANGLE_H
#define RUNNER_DEMANGLE_H

#include "common/base/memory.h"

/* A name that is not mangled comes back as it is. */
const char *demangle(Arena *arena, const char *symbol);

#endif
