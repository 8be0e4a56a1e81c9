/* Large blocks of the host's memory, asked for politely. */
#ifndef RUNNER_DEVICES_HOST_HOST_MEMORY_H
#define RUNNER_DEVICES_HOST_HOST_MEMORY_H

#include <stddef.h>

/* What can be used without swapping, or being killed for it. Ask first: an allocation beyond this
 * may well succeed, and then end the process when it is touched. */
size_t host_memory_available(void);

/* Aligned to a page, or NULL. An overrun past its last page is a crash, not silent damage. */
void *host_memory_new(size_t bytes);
void host_memory_free(void *memory, size_t bytes);

#endif
