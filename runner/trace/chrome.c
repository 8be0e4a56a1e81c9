#include "runner/trace/chrome.h"

#include "common/base/files.h"
#include "common/output/json_writer.h"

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
    snprintf(name, sizeof name, "GPU %" PRIu32 " stream %" PRIu32 "%s", record->device,
             record->stream, track == record->stream ? "" : ", overlap");
    JsonWriter *json = begin_event(chrome, "M", process, track);
    json_put_text(json, "name", "thread_name");
    json_open(json, "args", "{");
    json_put_text(json, "name", name);
    json_close(json, "}}");
}

/* A kernel may be let start before the one ahead of it has ended. Viewers drop slices that overlap
 * on one track, so it goes on a second. */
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

static void put_shape(JsonWriter *json, const KernelRecord *record)
{
    static const char *const categories[RECORD_KINDS] = {
        [RECORD_KERNEL] = "kernel", [RECORD_COPY] = "copy", [RECORD_MEMSET] = "memset"};
    json_put_text(json, "cat", categories[record->kind]);
    json_open(json, "args", "{");
    if (record->kind == RECORD_KERNEL) {
        put_extent(json, "grid", record->shape.grid);
        put_extent(json, "block", record->shape.block);
    } else {
        json_put_number(json, "bytes", (double)record->bytes);
    }
    json_close(json, "}");
}

void chrome_add(Chrome *chrome, pid_t process, const KernelRecord *record, const char *name)
{
    if (!chrome || chrome->error.code)
        return;
    uint64_t start = record->start > chrome->origin ? record->start - chrome->origin : 0;
    JsonWriter *json = begin_event(chrome, "X", process, choose_track(chrome, process, record));
    put_microseconds(json, "ts", start);
    put_microseconds(json, "dur", record->end - record->start);
    json_put_text(json, "name", name);
    put_shape(json, record);
    json_close(json, "}");
    if (json->text.length >= FLUSH_BYTES)
        chrome_flush(chrome);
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
