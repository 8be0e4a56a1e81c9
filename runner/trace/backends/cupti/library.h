/* CUPTI, loaded at run time, so that a program which brings its own copy has only that one. */
#ifndef RUNNER_TRACE_BACKENDS_CUPTI_LIBRARY_H
#define RUNNER_TRACE_BACKENDS_CUPTI_LIBRARY_H

#include <cupti_activity.h>
#include <cupti_version.h>
#include <stdbool.h>

#define CUPTI_FUNCTIONS(X)               \
    X(GetVersion)                        \
    X(GetResultString)                   \
    X(Subscribe)                         \
    X(GetCallbackName)                   \
    X(EnableCallback)                    \
    X(ActivityRegisterCallbacks)         \
    X(ActivityRegisterTimestampCallback) \
    X(ActivityEnable)                    \
    X(ActivityFlushPeriod)               \
    X(ActivityFlushAll)                  \
    X(ActivityGetNextRecord)             \
    X(ActivityGetNumDroppedRecords)

/* cuptiSubscribe is `cupti->Subscribe`, and so on. */
typedef struct {
#define MEMBER(name) __typeof__(cupti##name) *name;
    CUPTI_FUNCTIONS(MEMBER)
#undef MEMBER
} Cupti;

/* Takes the file `chosen` if that is not NULL; else the program's own copy; else a toolkit's. */
bool library_load(Cupti *cupti, const char *chosen, char *reason, size_t reason_size);

#endif
