/* --git: gives two builds a checkout each, and runs --build in them. */
#ifndef RUNNER_BUILDS_GIT_REVISIONS_H
#define RUNNER_BUILDS_GIT_REVISIONS_H

#include "runner/builds/build.h"

/* `range` is BASE..HEAD, BASE...HEAD (from their merge base), or BASE (against the working tree).
 * `by_hash` is set to a range that will always mean the same commits. The builds' files are then
 * named from their roots, if they are in the repository. If a command is to build them, their code
 * is known by their commits and by the working tree's changes to tracked files. */
bool revisions_check_out(const char *range, bool has_command, Build *base, Build *head,
                         const char **by_hash, Error *error);

/* Runs a shell command in the build's root. Its output goes to standard error. */
bool revisions_build(const Build *build, const char *command, Error *error);

#endif
