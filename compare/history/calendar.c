#include "compare/history/calendar.h"

#include "db/dates.h"

const size_t *calendar_order(Arena *arena, Moments *moments, Words *warnings)
{
    Words dates = {0};
    const char *unread = NULL; /* the first date that cannot be read; empty if it is missing */
    bool has_dates = false;
    LIST_EACH (moment, moments) {
        Figure utc;
        has_dates |= moment->date != NULL;
        if (moment->date && date_to_utc(moment->date, &utc))
            moment->date = arena_text(arena, utc.text);
        else if (!unread)
            unread = moment->date ? moment->date : "";
        LIST_PUSH(arena, &dates, moment->date);
    }
    if (!unread)
        return dates_order(arena, &dates);
    if (has_dates)
        LIST_PUSH(
            arena, warnings,
            arena_format(
                arena,
                "the runs are taken in the order given, since '%s' is not a date, " DATE_EXAMPLES,
                unread));
    size_t *order = arena_array(arena, moments->count, sizeof *order);
    for (size_t i = 0; i < moments->count; i++)
        order[i] = i;
    return order;
}
