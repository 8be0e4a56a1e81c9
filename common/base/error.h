/* Errors as values. A function that can fail returns false or NULL and fills in an Error that says
 * what failed, where, and what to do. The first error wins. Only a program's main prints one. */
#ifndef COMMON_BASE_ERROR_H
#define COMMON_BASE_ERROR_H

#include "common/base/exit.h"
#include "common/base/list.h"

/* Start from {0}. */
typedef struct {
    ExitCode code;
    char message[4096];
} Error;

/* All of these return false, so that `return error_input(...)` ends a failing function. */
bool error_set(Error *error, ExitCode code, const char *format, ...) PRINTF_LIKE(3, 4);
#define error_input(error, ...) error_set(error, EXIT_BAD_INPUT, __VA_ARGS__)
#define error_environment(error, ...) error_set(error, EXIT_ENVIRONMENT, __VA_ARGS__)

/* Appends errno's text. A wrong path is the user's mistake; a full disk is the environment's. */
bool error_system(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* "unknown timer 'evnt'; did you mean 'event'? Choose from: event, host-duration" */
bool error_choice(Error *error, const char *kind, const char *word, const Words *choices);

/* Puts "PLACE: " before the message of an error that is already set. */
bool error_locate(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
