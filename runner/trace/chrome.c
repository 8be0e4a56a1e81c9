#include "runner/trace/chrome.h"

#include "common/base/files.h"
#include "common/base/text.h"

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
    Text pending;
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
    chrome->pending = text_new(arena);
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
    Text *pending = &chrome->pending;
    for (size_t done = 0; done < pending->length && !chrome->error.code;) {
        ssize_t written = write(chrome->file, pending->bytes + done, pending->length - done);
        if (written < 0)
            fail(chrome);
        done += (size_t)written;
    }
    text_clear(pending);
}

static void begin_event(Chrome *chrome, char phase, pid_t process, uint32_t track)
{
    if (!chrome->has_begun && ftruncate(chrome->file, 0) != 0 && errno != EINVAL) /* a pipe */
        fail(chrome);
    text_printf(&chrome->pending, "%s\n{\"ph\":\"%c\",\"pid\":%d,\"tid\":%" PRIu32,
                chrome->has_begun ? "," : "[", phase, process, track);
    chrome->has_begun = true;
}

static void name_track(Chrome *chrome, pid_t process, uint32_t track, const Activity *activity)
{
    begin_event(chrome, 'M', process, track);
    text_printf(&chrome->pending,
                ",\"name\":\"thread_name\",\"args\":{\"name\":\"GPU %" PRIu32 " stream %" PRIu32
                "%s\"}}",
                activity->device, activity->stream, track == activity->stream ? "" : ", overlap");
}

/* A kernel may be let start before the one ahead of it has ended. Viewers drop slices that overlap
 * on one track, so it goes on a second. */
static uint32_t choose_track(Chrome *chrome, pid_t process, const Activity *activity)
{
    uint32_t stream = activity->stream;
    Track *track = &chrome->tracks[((uint32_t)process * 257 + stream) % TRACKS];
    if (track->process != process || track->stream != stream) {
        *track = (Track){.process = process, .stream = stream};
        name_track(chrome, process, stream, activity);
    }
    if (activity->start >= track->end || activity->end <= track->start) {
        track->start = activity->start;
        track->end = activity->end;
        return stream;
    }
    if (!track->has_overlap)
        name_track(chrome, process, OVERLAP_TRACK + stream, activity);
    track->has_overlap = true;
    return OVERLAP_TRACK + stream;
}

static void add_microseconds(Text *text, const char *key, uint64_t nanoseconds)
{
    text_printf(text, ",\"%s\":%" PRIu64 ".%03" PRIu64, key, nanoseconds / 1000,
                nanoseconds % 1000);
}

static void add_shape(Text *text, const Activity *activity)
{
    const Shape *shape = &activity->shape;
    if (activity->kind == ACTIVITY_KERNEL)
        text_printf(text, ",\"cat\":\"kernel\",\"args\":{\"grid\":[%u,%u,%u],\"block\":[%u,%u,%u]}",
                    shape->grid[0], shape->grid[1], shape->grid[2], shape->block[0],
                    shape->block[1], shape->block[2]);
    else
        text_printf(text, ",\"cat\":\"%s\",\"args\":{\"bytes\":%" PRIu64 "}",
                    activity->kind == ACTIVITY_COPY ? "copy" : "memset", shape->bytes);
}

void chrome_add(Chrome *chrome, pid_t process, const Activity *activity, const char *name)
{
    if (!chrome || chrome->error.code)
        return;
    Text *text = &chrome->pending;
    uint64_t start = activity->start > chrome->origin ? activity->start - chrome->origin : 0;
    begin_event(chrome, 'X', process, choose_track(chrome, process, activity));
    add_microseconds(text, "ts", start);
    add_microseconds(text, "dur", activity->end - activity->start);
    text_add(text, ",\"name\":");
    text_add_json(text, name);
    add_shape(text, activity);
    text_add(text, "}");
    if (text->length >= FLUSH_BYTES)
        chrome_flush(chrome);
}

bool chrome_close(Chrome *chrome, Error *error)
{
    if (!chrome)
        return true;
    if (chrome->has_begun)
        text_add(&chrome->pending, "\n]\n");
    else if (chrome->is_new)
        unlink(chrome->path);
    chrome_flush(chrome);
    if (close(chrome->file) != 0)
        fail(chrome);
    return !chrome->error.code || error_set(error, chrome->error.code, "%s", chrome->error.message);
}
