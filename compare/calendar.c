#include "compare/calendar.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Takes the first of the formats that fits, and gives the rest of the text, or NULL. */
static const char *read_any(const char *text, const char *const *formats, struct tm *time)
{
    for (; *formats; formats++) {
        struct tm trial = *time;
        const char *rest = strptime(text, *formats, &trial);
        if (rest) {
            *time = trial;
            return rest;
        }
    }
    return NULL;
}

double calendar_seconds(const char *date)
{
    static const char *const days[] = {"%Y-%m-%d", "%Y/%m/%d", NULL};
    static const char *const clocks[] = {"%H:%M:%S", "%H:%M", NULL};
    double seconds;
    if (parse_number(date, &seconds))
        return seconds;
    struct tm time = {0};
    const char *rest = strspn(date, "0123456789") == 4 ? read_any(date, days, &time) : NULL;
    if (rest && *rest)
        rest = read_any(rest + 1, clocks, &time);
    if (!rest)
        return NAN;
    double fraction = 0;
    if (*rest == '.' && isdigit((unsigned char)rest[1])) {
        char *end;
        fraction = strtod(rest, &end);
        rest = end;
    }
    if (*rest && strcmp(rest, " UTC") != 0 && (!(rest = strptime(rest, " %z", &time)) || *rest))
        return NAN;
    long offset = time.tm_gmtoff;
    return (double)(timegm(&time) - offset) + fraction;
}

typedef struct {
    const double *seconds;
    bool runs_backwards; /* as git log does; then so do the moments that share a date */
} Calendar;

static int by_date(const void *a, const void *b, void *context)
{
    const Calendar *calendar = context;
    size_t x = *(const size_t *)a, y = *(const size_t *)b;
    if (calendar->seconds[x] != calendar->seconds[y])
        return calendar->seconds[x] < calendar->seconds[y] ? -1 : 1;
    return calendar->runs_backwards ? (x < y) - (x > y) : (x > y) - (x < y);
}

static bool never_rises(const double *seconds, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (seconds[i] > seconds[i - 1])
            return false;
    return true;
}

const size_t *calendar_order(Arena *arena, const Moments *moments, Words *warnings)
{
    size_t count = moments->count, *order = arena_array(arena, count, sizeof *order);
    double *seconds = arena_array(arena, count, sizeof *seconds);
    const Moment *unread = NULL;
    bool has_dates = false;
    for (size_t i = 0; i < count; i++) {
        const Moment *moment = &moments->items[i];
        order[i] = i;
        seconds[i] = moment->date ? calendar_seconds(moment->date) : NAN;
        has_dates |= moment->date != NULL;
        unread = !unread && isnan(seconds[i]) ? moment : unread;
    }
    if (unread && has_dates)
        LIST_PUSH(arena, warnings,
                  arena_format(arena,
                               "the runs are taken in the order given, since the date '%s' is not "
                               "like 2026-03-01 or 2026-03-01T14:05:09Z",
                               unread->date ? unread->date : ""));
    if (!unread && count) {
        Calendar calendar = {seconds,
                             seconds[0] > seconds[count - 1] && never_rises(seconds, count)};
        qsort_r(order, count, sizeof *order, by_date, &calendar);
    }
    return order;
}
