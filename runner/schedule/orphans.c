#include "runner/schedule/orphans.h"

#include "common/system/process.h"

#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

static bool is_among(const Pids *pids, pid_t pid)
{
    LIST_EACH (other, pids)
        if (*other == pid)
            return true;
    return false;
}

static Pids list_children(Arena *arena, const Pids *spared)
{
    Pids children = {0};
    FILE *file = fopen(arena_format(arena, "/proc/self/task/%d/children", getpid()), "re");
    for (pid_t pid; file && fscanf(file, "%d", &pid) == 1;)
        if (!is_among(spared, pid))
            LIST_PUSH(arena, &children, pid);
    if (file)
        fclose(file);
    return children;
}

Pids orphans_adopt(Arena *arena)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    return list_children(arena, &(Pids){0});
}

/* One that we may not kill, as after sudo, is not waited for. */
void orphans_end(Arena *arena, const Pids *spared)
{
    for (bool has_ended_one = true; has_ended_one;) {
        has_ended_one = false;
        Pids orphans = list_children(arena, spared);
        LIST_EACH (orphan, &orphans) {
            if (kill(*orphan, SIGKILL) == 0) {
                process_wait(*orphan);
                has_ended_one = true;
            }
        }
    }
    prctl(PR_SET_CHILD_SUBREAPER, 0);
}
