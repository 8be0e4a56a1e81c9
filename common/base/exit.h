/* What the programs exit with. Scripts depend on these. */
#ifndef COMMON_BASE_EXIT_H
#define COMMON_BASE_EXIT_H

typedef enum {
    EXIT_DONE = 0,
    EXIT_FOUND = 1, /* the gate found a regression, or a case failed */
    EXIT_BAD_INPUT = 2,
    EXIT_ENVIRONMENT = 3,
    EXIT_INTERRUPTED = 130,
} ExitCode;

/* For what no program can do without, and so no caller could recover from: "memory". */
_Noreturn void exit_for_lack_of(const char *what);

#endif
