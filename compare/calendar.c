#include "compare/calendar.h"

#include "db/dates.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const Moment *moments;
    bool runs_backwards; /* as git log does; then so do the moments that share a date */
} Calendar;

static int by_date(const void *a, const void *b, void *context)
{
    const Calendar *calendar = context;
    size_t x = *(const size_t *)a, y = *(const size_t *)b;
    int order = strcmp(calendar->moments[x].date, calendar->moments[y].date);
    return order ? order : calendar->runs_backwards ? (x < y) - (x > y) : (x > y) - (x < y);
}

static bool runs_backwards(const Moments *moments)
{
    bool falls = false;
    for (size_t i = 1; i < moments->count; i++) {
        int order = strcmp(moments->items[i].date, moments->items[i - 1].date);
        if (order > 0)
            return false;
        falls |= order < 0;
    }
    return falls;
}

/* Gives the first date that cannot be read, which is empty if it is missing; or NULL. */
static const char *rewrite_dates(Arena *arena, Moments *moments)
{
    const char *unread = NULL;
    LIST_EACH (moment, moments) {
        Figure utc;
        if (moment->date && date_to_utc(moment->date, &utc))
            moment->date = arena_text(arena, utc.text);
        else if (!unread)
            unread = moment->date ? moment->date : "";
    }
    return unread;
}

const size_t *calendar_order(Arena *arena, Moments *moments, Words *warnings)
{
    size_t *order = arena_array(arena, moments->count, sizeof *order);
    bool has_dates = false;
    for (size_t i = 0; i < moments->count; i++) {
        order[i] = i;
        has_dates |= moments->items[i].date != NULL;
    }
    const char *unread = rewrite_dates(arena, moments);
    if (!unread)
        qsort_r(order, moments->count, sizeof *order, by_date,
                &(Calendar){moments->items, runs_backwards(moments)});
    else if (has_dates)
        LIST_PUSH(arena, warnings,
                  arena_format(arena,
                               "the runs are taken in the order given, since '%s' is not a date "
                               "such as 2026-03-01 or 2026-03-01T14:05:09+01:00",
                               unread));
    return order;
}
