#include "common/cli/progress.h"

#include "common/base/text.h"
#include "common/base/units.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const double LOG_EVERY_SECONDS = 10;

Progress progress_start(size_t total)
{
    double now = clock_seconds();
    return (Progress){.total = total,
                      .started_seconds = now,
                      .logged_seconds = now,
                      .is_terminal = isatty(STDERR_FILENO) && !text_equal(getenv("TERM"), "dumb")};
}

static void add_time_left(Text *line, const Progress *progress)
{
    double each = (clock_seconds() - progress->started_seconds) / (double)progress->done;
    double left = ceil(each * (double)(progress->total - progress->done));
    if (left < 100)
        text_printf(line, ", about %.0f s left", left);
    else
        text_printf(line, ", about %.0f min left", left / 60);
}

static size_t terminal_columns(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

void progress_show(Progress *progress, const char *name)
{
    if (!progress->is_terminal && clock_seconds() < progress->logged_seconds + LOG_EVERY_SECONDS)
        return;
    progress->logged_seconds = clock_seconds();
    Arena *arena = arena_new();
    Text line = text_new(arena);
    text_printf(&line, "[%zu/%zu", progress->done + 1, progress->total);
    if (progress->done)
        add_time_left(&line, progress);
    text_printf(&line, "] %s", text_visible(arena, name));
    if (progress->is_terminal)
        fprintf(stderr, "\r%.*s\x1b[K", (int)text_fit(line.bytes, terminal_columns() - 1),
                line.bytes);
    else
        fprintf(stderr, "%s\n", line.bytes);
    arena_free(arena);
}

void progress_clear(const Progress *progress)
{
    if (progress->is_terminal)
        fputs("\r\x1b[K", stderr);
}

void progress_relay(const char *bytes, size_t count)
{
    fwrite(bytes, 1, count, stderr);
}

void progress_quote(const char *text)
{
    fprintf(stderr, "%s%s", text, !*text || text_ends_with(text, "\n") ? "" : "\n");
}
