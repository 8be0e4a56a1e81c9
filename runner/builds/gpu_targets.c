#include "runner/builds/gpu_targets.h"

#include "common/system/process.h"
#include "runner/home.h"

#include <stdlib.h>
#include <string.h>

/* Compute capabilities are written as nvcc does: 90 for 9.0. From Hopper on, a GPU has instructions
 * that only its own target, such as sm_90a, may use. */
enum { HOPPER = 90 };

typedef LIST(long) Capabilities;

/* The number on each line that the command prints; none if it fails. */
static Capabilities ask(const Build *build, const char *program, const char *flag)
{
    const char *argv[] = {program, flag, NULL};
    Capabilities found = {0};
    Captured answer;
    if (!process_capture(build->arena, (Command){.argv = argv, .environment = build->environment},
                         "", &answer, &(Error){0}) ||
        answer.status)
        return found;
    Words lines = words_split(build->arena, answer.output.bytes, '\n');
    LIST_EACH (line, &lines)
        if (text_starts_with(*line, "sm_"))
            LIST_PUSH(build->arena, &found, strtol(*line + strlen("sm_"), NULL, 10));
    return found;
}

/* 0 if all are newer. */
static long newest_up_to(const Capabilities *known, long limit)
{
    long newest = 0;
    LIST_EACH (each, known)
        newest = *each <= limit && *each > newest ? *each : newest;
    return newest;
}

/* A GPU that is newer than the toolkit gets PTX, for its driver to compile. */
static void add_target(Arena *arena, long gpu, long known, Words *flags)
{
    const char *number =
        arena_format(arena, "%ld%s", known, known == gpu && gpu >= HOPPER ? "a" : "");
    words_add_once(arena, flags,
                   arena_format(arena, "-gencode=arch=compute_%s,code=%s_%s", number,
                                known == gpu ? "sm" : "compute", number));
}

/* With no GPU the module can only be listed, and Hopper's target takes the most sources. */
static bool choose(const Build *build, const char *nvcc, Words *flags, Error *error)
{
    Capabilities known = ask(build, nvcc, "--list-gpu-code");
    if (!known.count) /* it is not NVIDIA's, or will say itself what is wrong */
        return true;
    Capabilities gpus = ask(build, home_path(build->arena, WORKER_PROGRAM), "--list-gpus");
    if (!gpus.count)
        LIST_PUSH(build->arena, &gpus, newest_up_to(&known, HOPPER));
    LIST_EACH (gpu, &gpus) {
        long nearest = newest_up_to(&known, *gpu);
        if (nearest)
            add_target(build->arena, *gpu, nearest, flags);
    }
    return flags->count ||
           error_environment(
               error, "%s no longer compiles for this GPU (sm_%ld): name an older one with --nvcc",
               nvcc, gpus.items[0]);
}

static bool chooses_target(const char *flag)
{
    return text_starts_with(flag, "-arch") || text_starts_with(flag, "--gpu-architecture") ||
           text_starts_with(flag, "-gencode") || text_starts_with(flag, "--generate-code");
}

/* Each flag that names one, or the word after it that does. */
static Words given_targets(const Build *build)
{
    const Words *cflags = &build->cflags;
    Words targets = {0};
    for (size_t i = 0; i < cflags->count; i++) {
        bool is_in_next = !strchr(cflags->items[i], '=') && i + 1 < cflags->count;
        if (chooses_target(cflags->items[i]))
            LIST_PUSH(build->arena, &targets, cflags->items[i + is_in_next]);
    }
    return targets;
}

/* What a flag asks for last: "sm_80" of "arch=compute_80,code=sm_80". */
static const char *target_in(Arena *arena, const char *flag)
{
    const char *name = strstr(flag, "sm_") ? strstr(flag, "sm_") : strstr(flag, "compute_");
    return name ? arena_slice(arena, name, strcspn(name, ",]\"")) : NULL;
}

bool gpu_targets_add(const Build *build, const char *nvcc, Words *flags, Error *error)
{
    Arena *arena = build->arena;
    Words targets = given_targets(build), names = {0};
    if (!targets.count) {
        if (!choose(build, nvcc, &targets, error))
            return false;
        LIST_APPEND(arena, flags, &targets);
    }
    LIST_EACH (flag, &targets) {
        const char *name = target_in(arena, *flag);
        if (name)
            words_add_once(arena, &names, name);
    }
    if (names.count)
        LIST_PUSH(arena, flags,
                  arena_format(arena, "-DBENCH_GPU_TARGETS=%s", words_join(arena, &names, "+")));
    return true;
}
