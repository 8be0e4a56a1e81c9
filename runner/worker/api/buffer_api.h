/* The functions of bench.h that are about buffers, and what the worker shares with them. */
#ifndef RUNNER_WORKER_API_BUFFER_API_H
#define RUNNER_WORKER_API_BUFFER_API_H

#include "common/base/digest.h"
#include "runner/worker/api/case.h"

enum { MOST_BUFFERS = 256, LONGEST_BUFFER_NAME = 63, LARGEST_STRUCT_BYTES = 1 << 20 };

Buffer *case_find_buffer(const BenchCase *c, const char *name);
bool buffer_is_read(const Buffer *buffer);
bool buffer_is_written(const Buffer *buffer);
/* Of its name, layout, role and count. */
Digest buffer_shape(const Buffer *buffer);
/* NULL if the device has no room. */
void *case_device_memory(BenchCase *c, size_t bytes);
/* Host memory of the buffer's size. If there is none, the worker ends. */
void *buffer_host_memory(BenchCase *c, const Buffer *buffer);
/* Memory for a copy of its contents, likewise. A module's steps read those, on the host. A
 * function's stay on the device, since reading them back would take longer than all the timing. */
void *buffer_new_copy(BenchCase *c, const Buffer *buffer);
/* Takes NULL. */
void buffer_free_copy(const BenchCase *c, const Buffer *buffer, void *copy);
void buffer_digest_initial(const BenchCase *c, const Buffer *buffer, Digest *digest);
/* A module's in-out buffer can have its first contents on a GPU too, if there is room. Restoring
 * them from there is a hundred times as fast as uploading them. */
bool case_can_keep_pristine(const BenchCase *c);
void buffer_keep_pristine(const BenchCase *c, const Buffer *buffer);

/* Frees what a step borrowed. */
void buffers_end_step(BenchCase *c);

#endif
