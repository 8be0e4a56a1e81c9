#include "runner/schedule/worker_output.h"

#include "common/base/text.h"
#include "common/cli/progress.h"
#include "db/formats/io/input.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { PIPE_BYTES = 64 * 1024, MOST_LINES = 3 };

int worker_output_open(WorkerOutput *output)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    output->descriptor = ends[0];
    return ends[1];
}

void worker_output_close(WorkerOutput *output)
{
    if (output->descriptor >= 0)
        close(output->descriptor);
    output->descriptor = -1;
}

static void keep_tail(WorkerOutput *output, const char *text, size_t length)
{
    size_t room = sizeof output->tail, added = length < room ? length : room;
    size_t kept = output->length < room - added ? output->length : room - added;
    memmove(output->tail, output->tail + output->length - kept, kept);
    memcpy(output->tail + kept, text + length - added, added);
    output->length = kept + added;
}

void worker_output_relay(WorkerOutput *output)
{
    char text[PIPE_BYTES];
    ssize_t length = read(output->descriptor, text, sizeof text);
    if (length > 0) {
        progress_relay(text, (size_t)length);
        keep_tail(output, text, (size_t)length);
    } else if (length == 0) {
        worker_output_close(output);
    }
}

const char *worker_output_last_lines(const WorkerOutput *output, Arena *arena)
{
    char *text = strip_colour(arena_slice(arena, output->tail, output->length));
    if (output->length == sizeof output->tail) /* it starts anywhere, even inside a character */
        text += strcspn(text, " \n");
    Words all = words_split(arena, text, '\n'), lines = {0};
    LIST_EACH (line, &all)
        if (*(*line = text_trim(arena_text(arena, *line))))
            LIST_PUSH(arena, &lines, *line);
    if (lines.count > MOST_LINES)
        lines = (Words){lines.items + lines.count - MOST_LINES, MOST_LINES, 0};
    return lines.count ? words_join(arena, &lines, " / ") : NULL;
}
