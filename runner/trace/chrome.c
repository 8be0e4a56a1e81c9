#include "runner/trace/chrome.h"

#include "common/output/json_writer.h"
#include "common/system/files.h"
#include "db/formats/traces/timeline_words.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <time.h>
#include <unistd.h>

enum { FLUSH_BYTES = 256 << 10, TRACKS = 4096, OVERLAP_TRACK = 1000000000 };

/* A stream's track. Those that have not been used lately are forgotten, and then named again. */
typedef struct {
    pid_t process;
    uint32_t stream;
    uint64_t start, end; /* of the latest work on it */
    bool has_overlap;
} Track;

struct Chrome {
    const char *path;
    int file;
    bool is_new, has_begun;
    bool has_process_ended; /* since the last event */
    size_t kernels;         /* whose signatures have been written */
    uint64_t origin; /* times count from here, since a double has too few digits for a date */
    JsonWriter json;
    Error error;
    Track tracks[TRACKS];
};

/* If standard error is closed, the file must not take its place and be given the table. */
static int open_beyond_streams(const char *path)
{
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0 || file > STDERR_FILENO)
        return file;
    int moved = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(file);
    return moved;
}

Chrome *chrome_open(Arena *arena, const char *path, Error *error)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    Chrome *chrome = ARENA_NEW(arena, Chrome);
    chrome->path = path;
    chrome->is_new = !path_exists(path);
    chrome->origin = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
    chrome->json = json_to_text(arena);
    chrome->file = open_beyond_streams(path);
    if (chrome->file >= 0)
        return chrome;
    error_system(error, "cannot write %s", path);
    return NULL;
}

static void fail(Chrome *chrome)
{
    error_system(&chrome->error, "cannot write %s", chrome->path);
}

void chrome_flush(Chrome *chrome)
{
    if (!chrome)
        return;
    Text *pending = &chrome->json.text;
    for (size_t done = 0; done < pending->length && !chrome->error.code;) {
        ssize_t written = write(chrome->file, pending->bytes + done, pending->length - done);
        if (written < 0)
            fail(chrome);
        done += (size_t)written;
    }
    text_clear(pending);
}

static JsonWriter *begin_event(Chrome *chrome, const char *phase, pid_t process, uint32_t track)
{
    JsonWriter *json = &chrome->json;
    if (!chrome->has_begun) {
        if (ftruncate(chrome->file, 0) != 0 && errno != EINVAL) /* a pipe */
            fail(chrome);
        json_open(json, NULL, "[");
        chrome->has_begun = true;
    }
    json_new_line(json, 0);
    json_open(json, NULL, "{");
    json_put_text(json, "ph", phase);
    json_put_number(json, "pid", process);
    json_put_number(json, "tid", track);
    return json;
}

static void name_track(Chrome *chrome, pid_t process, uint32_t track, const KernelRecord *record)
{
    char name[64];
    const char *overlap = track == record->stream ? "" : ", overlap";
    if (record_is_opencl(record))
        snprintf(name, sizeof name, "OpenCL device %" PRIu32 " queue %" PRIu32 "%s",
                 record->device - FIRST_OPENCL_DEVICE, record->stream - FIRST_OPENCL_STREAM,
                 overlap);
    else
        snprintf(name, sizeof name, "GPU %" PRIu32 " stream %" PRIu32 "%s", record->device,
                 record->stream, overlap);
    JsonWriter *json = begin_event(chrome, "M", process, track);
    json_put_text(json, "name", "thread_name");
    json_open(json, "args", "{");
    json_put_text(json, "name", name);
    json_close(json, "}}");
}

/* A kernel may start before the previous one in its stream has ended. Viewers drop slices that
 * overlap on one track, so it goes on a second track. */
static uint32_t choose_track(Chrome *chrome, pid_t process, const KernelRecord *record)
{
    uint32_t stream = record->stream;
    Track *track = &chrome->tracks[((uint32_t)process * 257 + stream) % TRACKS];
    if (track->process != process || track->stream != stream) {
        *track = (Track){.process = process, .stream = stream};
        name_track(chrome, process, stream, record);
    }
    if (record->start >= track->end || record->end <= track->start) {
        track->start = record->start;
        track->end = record->end;
        return stream;
    }
    if (!track->has_overlap)
        name_track(chrome, process, OVERLAP_TRACK + stream, record);
    track->has_overlap = true;
    return OVERLAP_TRACK + stream;
}

static void put_microseconds(JsonWriter *json, const char *key, uint64_t nanoseconds)
{
    json_put_digits(json, key, "%" PRIu64 ".%03" PRIu64, nanoseconds / 1000, nanoseconds % 1000);
}

static void put_extent(JsonWriter *json, const char *key, const uint32_t extent[3])
{
    json_put_digits(json, key, "[%u,%u,%u]", extent[0], extent[1], extent[2]);
}

static void put_time(Chrome *chrome, uint64_t time)
{
    put_microseconds(&chrome->json, "ts", later(time, chrome->origin) - chrome->origin);
}

static void end_event(Chrome *chrome)
{
    json_close(&chrome->json, "}");
    if (chrome->json.text.length >= FLUSH_BYTES)
        chrome_flush(chrome);
}

/* False if nothing can be written. Marks the start of the next process, if one has ended. */
static bool resume(Chrome *chrome, pid_t process, uint64_t time)
{
    if (!chrome || chrome->error.code)
        return false;
    if (chrome->has_process_ended) {
        JsonWriter *json = begin_event(chrome, "i", process, (uint32_t)process);
        put_time(chrome, time);
        json_put_text(json, "name", "next process");
        json_put_text(json, "cat", TIMELINE_NEXT_PROCESS);
        end_event(chrome);
    }
    chrome->has_process_ended = false;
    return true;
}

static void put_arguments(Chrome *chrome, const KernelRecord *record, const Kernel *kernel)
{
    JsonWriter *json = &chrome->json;
    json_open(json, "args", "{");
    if (record->kind == RECORD_KERNEL && record_is_opencl(record)) {
        put_extent(json, "global", record->shape.grid);
        if (record->shape.block[0])
            put_extent(json, "local", record->shape.block);
    } else if (record->kind == RECORD_KERNEL) {
        put_extent(json, "grid", record->shape.grid);
        put_extent(json, "block", record->shape.block);
        json_put_number(json, TIMELINE_REGISTERS, record->shape.registers);
        json_put_number(json, TIMELINE_SHARED_BYTES, record->shape.shared_bytes);
    } else {
        json_put_number(json, "bytes", (double)record->bytes);
    }
    if (record->is_pageable)
        json_put_bool(json, TIMELINE_PAGEABLE, true);
    json_put_number(json, TIMELINE_DEVICE, record->device);
    json_put_number(json, TIMELINE_CORRELATION, record->correlation);
    json_put_number(json, TIMELINE_KERNEL, (double)kernel->number);
    if (kernel->number == chrome->kernels) {
        json_put_text(json, TIMELINE_SIGNATURE, kernel->signature);
        chrome->kernels++;
    }
    json_close(json, "}");
}

void chrome_add_work(Chrome *chrome, pid_t process, const KernelRecord *record,
                     const Kernel *kernel)
{
    static const char *const categories[RECORD_KINDS] = {
        [RECORD_KERNEL] = "kernel", [RECORD_COPY] = "copy", [RECORD_MEMSET] = "memset"};
    if (!resume(chrome, process, record->start))
        return;
    JsonWriter *json = begin_event(chrome, "X", process, choose_track(chrome, process, record));
    put_time(chrome, record->start);
    put_microseconds(json, "dur", record->end - record->start);
    json_put_text(json, "name", kernel->name);
    json_put_text(json, "cat", categories[record->kind]);
    put_arguments(chrome, record, kernel);
    end_event(chrome);
}

/* Ranges are asynchronous slices, since those of one thread need not nest. */
void chrome_add_event(Chrome *chrome, pid_t process, const HostEvent *event, const char *range)
{
    static const struct {
        const char *phase, *category, *name;
    } forms[EVENT_KINDS] = {
        [EVENT_LAUNCH] = {"i", TIMELINE_LAUNCH, "launch"},
        [EVENT_RANGE_OPEN] = {"b", TIMELINE_RANGE, NULL},
        [EVENT_RANGE_CLOSE] = {"e", TIMELINE_RANGE, NULL},
        [EVENT_PROFILER_START] = {"i", TIMELINE_PROFILER, TIMELINE_PROFILER_START},
        [EVENT_PROFILER_STOP] = {"i", TIMELINE_PROFILER, TIMELINE_PROFILER_STOP},
    };
    const char *name = range ? range : forms[event->kind].name;
    if (!name || !resume(chrome, process, event->time))
        return;
    JsonWriter *json =
        begin_event(chrome, forms[event->kind].phase, process,
                    event->thread == MAIN_THREAD ? (uint32_t)process : event->thread);
    put_time(chrome, event->time);
    json_put_text(json, "name", name);
    json_put_text(json, "cat", forms[event->kind].category);
    json_open(json, range ? "id2" : "args", "{");
    json_put_number(json, range ? "local" : TIMELINE_CORRELATION, (double)event->id);
    json_close(json, "}");
    end_event(chrome);
}

void chrome_end_process(Chrome *chrome)
{
    if (chrome)
        chrome->has_process_ended = true;
}

bool chrome_close(Chrome *chrome, Error *error)
{
    if (!chrome)
        return true;
    if (chrome->has_begun)
        json_close(&chrome->json, "\n]\n");
    else if (chrome->is_new)
        unlink(chrome->path);
    chrome_flush(chrome);
    if (close(chrome->file) != 0)
        fail(chrome);
    return !chrome->error.code || error_set(error, chrome->error.code, "%s", chrome->error.message);
}
