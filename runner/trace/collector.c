#include "runner/trace/collector.h"

#include "common/base/text.h"
#include "runner/trace/ring.h"
#include "runner/trace/unseen.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#ifdef WITH_OPENCL
#define OPENCL_UNSEEN \
    "it uses OpenCL, but through no loader that reads OPENCL_LAYERS or OCL_ICD_FILENAMES"
#else
#define OPENCL_UNSEEN "it uses OpenCL, and bench-trace was built without OpenCL's headers"
#endif

/* One traced process. */
typedef struct {
    Collector *collector;
    pid_t pid;
    int file;
    Ring *ring;
    const char *device_names[MOST_DEVICES];
    uint64_t devices_used; /* a bit for each */
} Source;

/* Processes whose records are not whole, for one reason. */
typedef struct {
    const char *reason;
    size_t count;
} Loss;

struct Collector {
    Arena *arena;
    const char *folder;
    Listener listener;
    LIST(Source) sources;
    LIST(Loss) mishaps;
    Words device_names, gpus_used, platforms, drivers; /* the last two are OpenCL's */
    bool has_used_cuda;
    Unseen unseen;
    uint64_t dropped, untimed;
    uint32_t cupti_version;
};

Collector *collector_new(Arena *arena, const char *folder, Listener listener)
{
    Collector *collector = ARENA_NEW(arena, Collector);
    *collector = (Collector){arena, folder, .listener = listener, .unseen.arena = arena};
    return collector;
}

static void add_loss(Collector *collector, const char *reason)
{
    LIST_EACH (loss, &collector->mishaps) {
        if (text_equal(loss->reason, reason)) {
            loss->count++;
            return;
        }
    }
    LIST_PUSH(collector->arena, &collector->mishaps,
              (Loss){arena_text(collector->arena, reason), 1});
}

/* One copy of each name, however many processes give it. */
static const char *keep_device_name(Collector *collector, const char *name)
{
    LIST_EACH (known, &collector->device_names)
        if (text_equal(*known, name))
            return *known;
    name = arena_text(collector->arena, name);
    LIST_PUSH(collector->arena, &collector->device_names, name);
    return name;
}

static void hear_event(void *context, const HostEvent *event)
{
    const Source *source = context;
    const Listener *listener = &source->collector->listener;
    listener->hear_event(listener->context, source->pid, event);
}

static void hear_work(void *context, const KernelRecord *record)
{
    Source *source = context;
    Collector *collector = source->collector;
    uint32_t device = record->device % MOST_DEVICES;
    if (record->kind == RECORD_DEVICE) {
        source->device_names[device] = keep_device_name(collector, record->name);
    } else {
        source->devices_used |= UINT64_C(1) << device;
        collector->listener.hear_work(collector->listener.context, source->pid, record);
    }
}

/* An OpenCL device's name is followed by its platform and its driver, a line each. */
static void note_device(Collector *collector, const char *name, bool is_opencl)
{
    Words *lists[] = {&collector->gpus_used, &collector->platforms, &collector->drivers};
    Words lines = words_split(collector->arena, name ? name : "", '\n');
    for (size_t i = 0; i < lines.count && i < COUNT_OF(lists); i++)
        if (*lines.items[i])
            words_add_once(collector->arena, lists[i], lines.items[i]);
    collector->has_used_cuda |= !is_opencl;
}

static void take_stock(Collector *collector, const Source *source)
{
    const Ring *ring = source->ring;
    for (int i = 0; i < MOST_DEVICES; i++)
        if (source->devices_used >> i & 1)
            note_device(collector, source->device_names[i], i >= FIRST_OPENCL_DEVICE);
    if (ring->sees_opencl)
        unseen_clear(&collector->unseen, source->pid);
    collector->dropped += ring->dropped;
    collector->untimed += ring->untimed;
    if (ring->cupti_version)
        collector->cupti_version = ring->cupti_version;
}

/* `loss` is NULL if its records are whole. */
static void dismiss(Collector *collector, Source *source, const char *loss)
{
    if (loss)
        add_loss(collector, loss);
    munmap(source->ring, sizeof(Ring));
    close(source->file);
    *source = collector->sources.items[--collector->sources.count];
}

/* Asks whether the process has ended before it empties the ring, so that nothing can follow. */
static void visit(Collector *collector, Source *source, bool is_last_visit)
{
    Ring *ring = source->ring;
    bool has_ended = flock(source->file, LOCK_EX | LOCK_NB) == 0;
    RingState state = ring->state;
    if (!ring_take(ring, (RingReader){hear_work, hear_event, source})) {
        dismiss(collector, source, "it wrote over the tracer's memory");
    } else if (has_ended || is_last_visit) {
        char reason[sizeof ring->reason + 1] = "";
        memcpy(reason, ring->reason, sizeof ring->reason);
        take_stock(collector, source);
        dismiss(collector, source,
                state == RING_FINISHED || state == RING_UNUSED ? NULL
                : state == RING_FAILED                         ? reason
                : has_ended ? "it ended by a signal, _exit or exec"
                            : "it outlived the program");
    }
}

static Ring *map_ring(Collector *collector, int file)
{
    struct stat status;
    bool is_open = file >= 0 && fstat(file, &status) == 0;
    if (is_open && status.st_size != sizeof(Ring)) {
        add_loss(collector, "there was no room for a file in TMPDIR, or it has no locks");
        return NULL;
    }
    Ring *ring = is_open ? mmap(NULL, sizeof *ring, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                         : MAP_FAILED;
    if (ring != MAP_FAILED)
        return ring;
    add_loss(collector, strerror(errno));
    return NULL;
}

/* Visits it at once, so that a crowd of processes that have ended holds no descriptors. */
static void admit(Collector *collector, int folder, const char *name)
{
    int file = openat(folder, name, O_RDWR | O_CLOEXEC);
    Ring *ring = map_ring(collector, file);
    unlinkat(folder, name, 0);
    if (ring) {
        LIST_PUSH(collector->arena, &collector->sources,
                  (Source){collector, (pid_t)strtol(name, NULL, 10), file, .ring = ring});
        visit(collector, &collector->sources.items[collector->sources.count - 1], false);
    } else if (file >= 0) {
        close(file);
    }
}

static void admit_newcomers(Collector *collector)
{
    DIR *folder = opendir(collector->folder);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (*entry->d_name != '.')
            admit(collector, dirfd(folder), entry->d_name);
    closedir(folder);
}

static void visit_all(Collector *collector, bool is_last_visit)
{
    admit_newcomers(collector);
    for (size_t i = collector->sources.count; i-- > 0;)
        visit(collector, &collector->sources.items[i], is_last_visit);
}

void collector_poll(Collector *collector)
{
    unseen_look(&collector->unseen);
    visit_all(collector, false);
}

static Words list_gaps(const Collector *collector)
{
    Arena *arena = collector->arena;
    Words gaps = {0};
    LIST_EACH (loss, &collector->mishaps)
        LIST_PUSH(arena, &gaps,
                  loss->count == 1
                      ? arena_format(arena, "a process was not traced in full: %s", loss->reason)
                      : arena_format(arena, "%zu processes were not traced in full; for each, %s",
                                     loss->count, loss->reason));
    if (collector->dropped)
        LIST_PUSH(arena, &gaps,
                  arena_format(arena, "lost %" PRIu64 " record%s that came too fast to be kept",
                               collector->dropped, plural(collector->dropped)));
    if (collector->untimed)
        LIST_PUSH(arena, &gaps,
                  arena_format(arena,
                               "lost %" PRIu64 " record%s that had no times, as when a program "
                               "exits without waiting for the GPU",
                               collector->untimed, plural(collector->untimed)));
    return gaps;
}

/* From CUDA 13 on it has the digits xxyyzz. Earlier ones only count up, to 28. */
static const char *spell_version(Arena *arena, unsigned version)
{
    if (version < 10000)
        return arena_format(arena, "%u", version);
    return arena_format(arena, "%u.%u.%u", version / 10000, version / 100 % 100, version % 100);
}

static void set_list(Arena *arena, Properties *environment, const char *key, const Words *values)
{
    if (values->count)
        properties_set(arena, environment, key, words_join(arena, values, " and "));
}

static void describe_cuda(Arena *arena, Properties *environment, unsigned cupti_version)
{
    properties_set(arena, environment, "cupti" ENV_VERSION_SUFFIX,
                   spell_version(arena, cupti_version));
    char driver[64];
    FILE *file = fopen("/sys/module/nvidia/version", "re");
    if (file && fgets(driver, sizeof driver, file))
        properties_set(arena, environment, ENV_DRIVER, text_trim(driver));
    if (file)
        fclose(file);
}

static Properties describe_machine(const Collector *collector)
{
    Arena *arena = collector->arena;
    Properties environment = {0};
    set_list(arena, &environment, ENV_GPU, &collector->gpus_used);
    set_list(arena, &environment, "opencl_platform", &collector->platforms);
    set_list(arena, &environment, collector->has_used_cuda ? "opencl_driver" : ENV_DRIVER,
             &collector->drivers);
    if (collector->has_used_cuda)
        describe_cuda(arena, &environment, collector->cupti_version);
    properties_set(arena, &environment, ENV_DEVICE, collector->has_used_cuda ? "cuda" : "opencl");
    struct utsname system;
    if (uname(&system) == 0)
        properties_set(arena, &environment, ENV_HOST, system.nodename);
    return environment;
}

Account collector_finish(Collector *collector)
{
    visit_all(collector, true);
    for (size_t left = unseen_count(&collector->unseen); left--;)
        add_loss(collector, OPENCL_UNSEEN);
    return (Account){describe_machine(collector), list_gaps(collector)};
}
