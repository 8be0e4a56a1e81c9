/* What a worker prints. It is passed on to standard error, and its end is kept, since a program's
 * last lines mostly say why it stopped. */
#ifndef RUNNER_SCHEDULE_WORKER_OUTPUT_H
#define RUNNER_SCHEDULE_WORKER_OUTPUT_H

#include "common/base/memory.h"

#include <stdbool.h>

typedef struct {
    int descriptor; /* of the pipe's reading end, or -1 */
    char tail[512];
    size_t length;
} WorkerOutput;

/* Gives the pipe's other end, or -1 with errno. */
int worker_output_open(WorkerOutput *output);
void worker_output_close(WorkerOutput *output);

/* Passes on what has been printed so far. */
void worker_output_relay(WorkerOutput *output);
/* The last few lines as one, or NULL if there are none since `length` was last zero. */
const char *worker_output_last_lines(const WorkerOutput *output, Arena *arena);

#endif
