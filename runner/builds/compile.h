/* Turns a source file into a module.
 *
 * Objects are cached by the compiler's version, the flags, and the contents of the source and of
 * every header that it includes now. Linking is quick and is done every time, so a library that has
 * changed is never missed. */
#ifndef RUNNER_BUILDS_COMPILE_H
#define RUNNER_BUILDS_COMPILE_H

#include "runner/builds/build.h"

/* Gives the module's path, or NULL. Whatever the compiler says is added to the build's messages. */
const char *compile_module(Build *build, const char *source, Error *error);

#endif
