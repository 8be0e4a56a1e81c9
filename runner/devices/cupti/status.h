/* CUPTI's results, in words that say what to do. */
#ifndef RUNNER_DEVICES_CUPTI_STATUS_H
#define RUNNER_DEVICES_CUPTI_STATUS_H

#include <cupti_result.h>
#include <stdbool.h>

/* Sets `*reason` if the call failed and it is still NULL. The text lasts until the next failure. */
bool cupti_succeeded(CUptiResult status, const char *call, const char **reason);

#define CUPTI_TRY(reason, function, ...) cupti_succeeded(function(__VA_ARGS__), #function, reason)

#endif
