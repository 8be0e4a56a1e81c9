#include "runner/worker/measure/timers.h"

#include "common/base/text.h"

static const Timer *const timers[] = {&event_timer, &graph_timer, &host_duration_timer,
                                      &kernel_duration_timer, &kernel_cycles_timer};

const Timer *timer_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(timers); i++)
        if (!name || text_equal(name, timers[i]->name))
            return timers[i];
    return NULL;
}

Words timer_names(Arena *arena)
{
    Words names = {0};
    for (size_t i = 0; i < COUNT_OF(timers); i++)
        LIST_PUSH(arena, &names, timers[i]->name);
    return names;
}
