#include "runner/trace/ring.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* Counted in pauses and not by the clock, which runs on while a job is suspended. */
enum { PAUSE_MICROSECONDS = 1000, MOST_PAUSES = 3000 };

/* The name follows it, unterminated. */
typedef struct {
    KernelRecord record;
    uint64_t name_bytes;
} Envelope;

/* Neither a limit on files nor a full disk may become a signal to the program. */
static bool reserve(int file)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur >= sizeof(Ring) &&
           posix_fallocate(file, 0, sizeof(Ring)) == 0;
}

Ring *ring_create(const char *folder)
{
    char hidden[PATH_MAX], path[PATH_MAX];
    if (snprintf(hidden, sizeof hidden, "%s/.%d.XXXXXX", folder, getpid()) >= PATH_MAX)
        return NULL;
    int file = mkostemp(hidden, O_CLOEXEC);
    if (file < 0)
        return NULL;
    Ring *ring = MAP_FAILED;
    if (flock(file, LOCK_EX) == 0 && reserve(file))
        ring = mmap(NULL, sizeof *ring, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (ring != MAP_FAILED)
        madvise(ring, sizeof *ring, MADV_DONTFORK); /* or a child would hold the lock too */
    close(file);
    snprintf(path, sizeof path, "%s/%s", folder, hidden + strlen(folder) + strlen("/."));
    rename(hidden, path);
    return ring == MAP_FAILED ? NULL : ring;
}

/* How many of `count` bytes at `position` lie before the ring's end. */
static size_t before_end(uint64_t position, size_t count)
{
    size_t left = RING_BYTES - position % RING_BYTES;
    return count < left ? count : left;
}

static void copy_in(Ring *ring, uint64_t position, const void *from, size_t count)
{
    size_t first = before_end(position, count);
    memcpy(ring->bytes + position % RING_BYTES, from, first);
    memcpy(ring->bytes, (const char *)from + first, count - first);
}

static void copy_out(const Ring *ring, uint64_t position, void *to, size_t count)
{
    size_t first = before_end(position, count);
    memcpy(to, ring->bytes + position % RING_BYTES, first);
    memcpy((char *)to + first, ring->bytes, count - first);
}

static bool await_room(Ring *ring, uint64_t position, size_t count)
{
    for (int pauses = 0; ring->known_room < count; pauses++) {
        if (pauses && (ring->is_stalled || pauses > MOST_PAUSES))
            break;
        if (pauses)
            usleep(PAUSE_MICROSECONDS);
        uint64_t taken = atomic_load_explicit(&ring->taken_bytes, memory_order_acquire);
        ring->known_room = RING_BYTES - (position - taken);
    }
    ring->is_stalled = ring->known_room < count;
    return !ring->is_stalled;
}

void ring_put(Ring *ring, const KernelRecord *record)
{
    Envelope envelope = {*record, strnlen(record->name, RING_NAME_BYTES - 1)};
    size_t count = sizeof envelope + envelope.name_bytes;
    uint64_t position = atomic_load_explicit(&ring->put_bytes, memory_order_relaxed);
    if (!await_room(ring, position, count)) {
        ring->dropped += record->kind != RECORD_DEVICE;
        return;
    }
    copy_in(ring, position, &envelope, sizeof envelope);
    copy_in(ring, position + sizeof envelope, record->name, envelope.name_bytes);
    ring->known_room -= count;
    atomic_store_explicit(&ring->put_bytes, position + count, memory_order_release);
}

static bool makes_sense(const Envelope *envelope)
{
    const KernelRecord *record = &envelope->record;
    return envelope->name_bytes < RING_NAME_BYTES && (unsigned)record->kind < RECORD_KINDS &&
           record->start <= record->end;
}

bool ring_take(Ring *ring, RingReader *read, void *context)
{
    uint64_t position = atomic_load_explicit(&ring->taken_bytes, memory_order_relaxed);
    uint64_t end = atomic_load_explicit(&ring->put_bytes, memory_order_acquire);
    if (end - position > RING_BYTES)
        return false;
    while (position != end) {
        Envelope envelope;
        char name[RING_NAME_BYTES];
        copy_out(ring, position, &envelope, sizeof envelope);
        if (!makes_sense(&envelope) || sizeof envelope + envelope.name_bytes > end - position)
            return false;
        copy_out(ring, position + sizeof envelope, name, envelope.name_bytes);
        name[envelope.name_bytes] = '\0';
        position += sizeof envelope + envelope.name_bytes;
        atomic_store_explicit(&ring->taken_bytes, position, memory_order_release);
        envelope.record.name = name;
        read(context, &envelope.record);
    }
    return true;
}
