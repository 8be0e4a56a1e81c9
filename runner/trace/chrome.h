/* The timeline, in Chrome's trace format, written as it comes. It is the format's array form,
 * which viewers open even without its closing bracket. */
#ifndef RUNNER_TRACE_CHROME_H
#define RUNNER_TRACE_CHROME_H

#include "common/base/error.h"
#include "runner/devices/kernel_record.h"

#include <sys/types.h>

typedef struct Chrome Chrome;

/* A file that is there keeps its contents until the first activity. The rest take NULL. */
Chrome *chrome_open(Arena *arena, const char *path, Error *error);
void chrome_add(Chrome *chrome, pid_t process, const KernelRecord *record, const char *name);
void chrome_flush(Chrome *chrome);
/* Reports the first write that failed. With nothing added, it leaves no new file. */
bool chrome_close(Chrome *chrome, Error *error);

#endif
