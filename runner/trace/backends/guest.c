#include "runner/trace/backends/guest.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* The callbacks of NVTX and CUPTI leave no other place for it. */
static struct Guest {
    pthread_mutex_t lock; /* of the next three */
    Ring *ring;
    bool has_sought_ring;
    uint64_t last_time;

    pthread_mutex_t work_lock;
    atomic_int back_ends;

    pthread_mutex_t watch_lock;
    void (*watch_launches)(void);
    atomic_bool wants_launches;
} guest = {.lock = PTHREAD_MUTEX_INITIALIZER,
           .work_lock = PTHREAD_MUTEX_INITIALIZER,
           .watch_lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local struct {
    bool is_known;
    uint32_t id;
} this_thread;

/* The child has no ring. If its parent has used a GPU it cannot, and so needs none. */
static void start_anew(void)
{
    guest = (struct Guest){PTHREAD_MUTEX_INITIALIZER, .has_sought_ring = guest.back_ends,
                           .work_lock = PTHREAD_MUTEX_INITIALIZER,
                           .watch_lock = PTHREAD_MUTEX_INITIALIZER};
    this_thread.is_known = false;
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(NULL, NULL, start_anew);
}

/* Under the lock. */
static Ring *find_ring(void)
{
    const char *folder = guest.has_sought_ring ? NULL : getenv(TRACE_FOLDER_VARIABLE);
    guest.has_sought_ring = true;
    if (folder)
        guest.ring = ring_create(folder);
    return guest.ring;
}

Ring *guest_find_ring(void)
{
    pthread_mutex_lock(&guest.lock);
    Ring *ring = find_ring();
    pthread_mutex_unlock(&guest.lock);
    return ring;
}

Ring *guest_open_ring(void)
{
    Ring *ring = guest_find_ring();
    guest.back_ends++;
    if (ring)
        atomic_compare_exchange_strong(&ring->state, &(RingState){RING_UNUSED}, RING_OPEN);
    return ring;
}

void guest_close_ring(bool is_whole)
{
    if (--guest.back_ends == 0 || !is_whole)
        atomic_compare_exchange_strong(&guest.ring->state, &(RingState){RING_OPEN},
                                       is_whole ? RING_FINISHED : RING_FAILED);
}

void guest_put_work(const KernelRecord *record)
{
    pthread_mutex_lock(&guest.work_lock);
    ring_put(guest.ring, record);
    pthread_mutex_unlock(&guest.work_lock);
}

bool guest_is_cuda(const void *caller)
{
    Dl_info library;
    return !dladdr(caller, &library) || !strstr(library.dli_fname, "libnvidia-opencl.");
}

bool guest_wants_launches(void)
{
    return guest.wants_launches;
}

void guest_offer_launches(void (*watch_launches)(void))
{
    pthread_mutex_lock(&guest.watch_lock);
    guest.watch_launches = watch_launches;
    if (guest.wants_launches)
        watch_launches();
    pthread_mutex_unlock(&guest.watch_lock);
}

/* No thread gets past this until launches are watched, or its next one would be missed. */
static void want_launches(void)
{
    if (guest.wants_launches)
        return;
    pthread_mutex_lock(&guest.watch_lock);
    if (!guest.wants_launches && guest.watch_launches)
        guest.watch_launches();
    guest.wants_launches = true;
    pthread_mutex_unlock(&guest.watch_lock);
}

uint64_t guest_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* No two events have one time, so that their order is clear however coarse the clock. */
static uint64_t next_time(void)
{
    uint64_t time = guest_now();
    return guest.last_time = time > guest.last_time ? time : guest.last_time + 1;
}

static void tell(HostEventKind kind, uint64_t id, const char *name, uint32_t thread)
{
    if (kind == EVENT_RANGE_OPEN || kind == EVENT_PROFILER_START)
        want_launches();
    pthread_mutex_lock(&guest.lock);
    Ring *ring = find_ring();
    if (ring)
        ring_put_event(ring, &(HostEvent){name ? name : "", next_time(), id, thread, kind});
    pthread_mutex_unlock(&guest.lock);
}

void guest_tell(HostEventKind kind, uint64_t id, const char *name)
{
    if (!this_thread.is_known) {
        long thread = syscall(SYS_gettid);
        this_thread.id = thread == getpid() ? MAIN_THREAD : (uint32_t)thread;
        this_thread.is_known = true;
    }
    tell(kind, id, name, this_thread.id);
}

void guest_tell_for_all(HostEventKind kind, uint64_t id, const char *name)
{
    tell(kind, id, name, MAIN_THREAD);
}
