/* What the parts of an injected library share: the process's ring, and the way into it for what the
 * host does. Any thread may call these, at any time. */
#ifndef RUNNER_TRACE_BACKENDS_GUEST_H
#define RUNNER_TRACE_BACKENDS_GUEST_H

#include "runner/trace/ring.h"

/* NULL if there can be none. */
Ring *guest_find_ring(void);
/* The same, for a back end that begins to record. The ring is finished once all have closed it. */
Ring *guest_open_ring(void);
void guest_close_ring(bool is_whole);
void guest_put_work(const KernelRecord *record);

/* Whether the code that has called InitializeInjection is CUDA's. NVIDIA's OpenCL calls it too, but
 * CUPTI sees none of its work, and need not be installed for it. */
bool guest_is_cuda(const void *caller);

/* In nanoseconds, on the clock of records and events. */
uint64_t guest_now(void);

/* Launches cost time to watch, and matter only to a program that has ranges or a window. So
 * `watch_launches` is called once, when it turns out to have either; which may be now. */
void guest_offer_launches(void (*watch_launches)(void));
bool guest_wants_launches(void);

/* Tells of something that this thread does now. */
void guest_tell(HostEventKind kind, uint64_t id, const char *name);
/* Likewise, of something that belongs to no one thread. */
void guest_tell_for_all(HostEventKind kind, uint64_t id, const char *name);

#endif
