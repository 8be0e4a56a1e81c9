#include "reports/layout/findings.h"

enum { MOST_AXES = 64 };

Sides findings_sides(Arena *arena, const Findings *findings)
{
    Sides sides = {0};
    LIST_EACH (comparison, &findings->comparisons) {
        if (!sides.count)
            LIST_PUSH(arena, &sides, &(*comparison)->before);
        LIST_PUSH(arena, &sides, &(*comparison)->after);
    }
    return sides;
}

Words findings_commands(Arena *arena, const Findings *findings)
{
    Words commands = {0};
    Sides sides = findings_sides(arena, findings);
    LIST_EACH (side, &sides)
        if ((*side)->run->command)
            words_add_once(arena, &commands, (*side)->run->command);
    words_add_once(arena, &commands, findings->command);
    return commands;
}

Words findings_axes(Arena *arena, const Findings *findings)
{
    Words names = {0};
    LIST_EACH (comparison, &findings->comparisons)
        LIST_EACH (row, &(*comparison)->rows)
            LIST_EACH (axis, &(*row)->subject->axes)
                if (names.count < MOST_AXES)
                    words_add_once(arena, &names, axis->name);
    return names;
}
