/* Copies the user's files into a checkout. */
#ifndef RUNNER_BUILDS_GIT_COPY_H
#define RUNNER_BUILDS_GIT_COPY_H

#include "common/base/error.h"

/* Files or folders, named from `from`, to the same places under `to`. Links stay links. */
bool copy_paths(Arena *arena, const char *from, const Words *paths, const char *to, Error *error);

/* A file's contents, also through a link. Makes the folder that `to` needs. */
bool copy_file(Arena *arena, const char *from, const char *to, Error *error);

#endif
