#include "reports/history/html/view.h"

#include "common/base/text.h"
#include "common/system/files.h"

#include <inttypes.h>

enum { LONGEST_STEM = 48 };

const char *page_id(Arena *arena, const char *kind, const char *const *names)
{
    Text key = text_new(arena);
    for (const char *const *name = names; *name; name++)
        text_printf(&key, "%s\x1f", *name);
    return arena_format(arena, "%s-%s-%016" PRIx64, kind,
                        path_stem(arena, names[0], LONGEST_STEM, "x"), hash_text(key.bytes));
}

static const char *device_of(const Machine *machine)
{
    return machine->is_host ? "host" : "";
}

const char *trend_id(Arena *arena, const History *history, const Trend *trend)
{
    return page_id(arena, "trend",
                   TEXTS(trend->name, trend->metric, trend->unit, history->label,
                         trend->machine->name, device_of(trend->machine)));
}

const char *timeline_id(Arena *arena, const History *history, const Machine *machine)
{
    return page_id(arena, "timeline", TEXTS(history->label, machine->name, device_of(machine)));
}

const char *comparison_id(Arena *arena, int64_t before, int64_t after)
{
    return arena_format(arena, "compare-%" PRId64 "-%" PRId64, before, after);
}

const char *shift_class(const Shift *shift)
{
    if (shift->acceptance)
        return "accepted";
    return verdict_name(shift_sure_verdict(shift));
}

bool trend_has_page(const Trend *trend)
{
    return trend->machine->points.count > 1;
}

const char *view_link(const View *view, const char *id)
{
    return view->pages ? arena_format(view->arena, "%s%s.html", view->pages, id)
                       : arena_format(view->arena, "#%s", id);
}

const char *view_trend_link(const View *view, const History *history, const Trend *trend)
{
    return trend_has_page(trend) ? view_link(view, trend_id(view->arena, history, trend)) : NULL;
}

const char *view_comparison_link(const View *view, const Point *before, const Point *after)
{
    return view->pages && before
               ? view_link(view, comparison_id(view->arena, before->run, after->run))
               : NULL;
}
