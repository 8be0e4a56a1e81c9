/* Gives a checkout the benchmark that its revision lacks. Only that file is copied, so that all
 * that it includes or imports is the revision's own. */
#ifndef RUNNER_BUILDS_GIT_LEND_H
#define RUNNER_BUILDS_GIT_LEND_H

#include "runner/builds/build.h"

/* Source and Python files can be lent. What is built already would be the same on both sides. */
bool lend_is_possible(const char *file);

/* Those that only the head has: a benchmark is often written in the change that it measures. */
bool lend_new_files(Build *base, const Build *head, Error *error);

/* Those that neither has, from the user's tree or from outside it. A reviewer writes such a one. */
bool lend_users_files(Build *base, Build *head, Error *error);

#endif
