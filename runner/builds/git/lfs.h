/* Git LFS commits a pointer in place of a large file, and a filter swaps the two at checkout. Such
 * a file is seldom the benchmark's, so one that cannot be had stays a pointer. */
#ifndef RUNNER_BUILDS_GIT_LFS_H
#define RUNNER_BUILDS_GIT_LFS_H

#include "common/base/error.h"

/* Options for git: one to go on after a failed download, and some to do without the filter. */
#define LFS_IF_AVAILABLE "-c", "lfs.skipDownloadErrors=true"
#define LFS_OFF \
    "-c", "filter.lfs.process=", "-c", "filter.lfs.smudge=", "-c", "filter.lfs.required=false"

/* Adds a warning if any of the checkout's files are still pointers. */
void lfs_warn_of_pointers(Arena *arena, const char *checkout, Words *warnings);

#endif
