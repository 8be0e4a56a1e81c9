#include "runner/builds/make.h"

#include "common/cli/interrupt.h"
#include "common/cli/notice.h"
#include "common/cli/progress.h"
#include "common/system/files.h"
#include "common/system/parallel.h"
#include "runner/builds/git/lend.h"
#include "runner/builds/git/revisions.h"
#include "runner/builds/kinds/command.h"
#include "runner/builds/kinds/kinds.h"
#include "runner/builds/toolchain.h"
#include "runner/home.h"

#include <dirent.h>
#include <stdlib.h>

static bool find_experiments(Build *build, Error *error)
{
    const char *folder = home_path(build->arena, PRIVATE_FOLDER "/experiments");
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        if (text_ends_with(entries[i]->d_name, ".so"))
            LIST_PUSH(build->arena, &build->modules,
                      path_from(build->arena, folder, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return build->modules.count ||
           error_environment(error, "the built-in experiments are not in %s", folder);
}

/* One build's compiling, on a thread of its own. */
typedef struct {
    Build *build;
    bool is_built_by_command;
    Error error;
} Task;

static void run_task(void *tasks, size_t index)
{
    Task *task = (Task *)tasks + index;
    Build *build = task->build;
    if (build->command.count)
        command_add(build, &task->error);
    else if (!build->files.count)
        find_experiments(build, &task->error);
    if (build->is_callers)
        build->modules = build->files;
    LIST_EACH (file, &build->files)
        if (!task->error.code && !build->is_callers)
            kinds_add_file(build, *file, &task->error);
    /* What a command makes in a checkout need not come out the same twice: see revisions.h. */
    LIST_EACH (input, &build->inputs)
        if (!task->is_built_by_command || !path_is_within(*input, build->root))
            digest_add_file(&build->code, *input);
    if (build->root)
        return;
    build->revision = git_revision(
        build->arena, build->files.count     ? path_folder(build->arena, build->files.items[0])
                      : build->command.count ? "."
                                             : NULL);
}

static bool has_source(const Build *build)
{
    LIST_EACH (file, &build->files)
        if (language_of(*file) && !build->is_any_program)
            return true;
    return false;
}

bool builds_need_workspace(const Builds *builds, const char *git_range)
{
    return git_range || builds->count > 1 || has_source(&builds->items[0]);
}

bool builds_check_out(const Builds *builds, Recipe *recipe, Error *error)
{
    for (size_t i = 0; recipe->workspace && i < builds->count; i++) {
        Build *build = &builds->items[i];
        build->folder = arena_format(build->arena, "%s/%zu", recipe->workspace, i);
        if (!files_make_folder(build->folder, error))
            return false;
    }
    if (!recipe->git_range)
        return true;
    notice("checking out %s", recipe->git_range);
    bool ok = revisions_check_out(recipe->git_range, recipe->command, &builds->items[0],
                                  &builds->items[1], &recipe->range_by_hash, error);
    LIST_EACH (build, builds) /* now, since they may explain a compiler's complaint */
        LIST_EACH (warning, &build->warnings)
            if (build == builds->items || !words_contain(&builds->items[0].warnings, *warning))
                notice("warning: %s", *warning);
    return ok;
}

static bool compile_all(const Builds *builds, const Recipe *recipe, Error *error)
{
    Task *tasks = memory_new(builds->count, sizeof *tasks);
    for (size_t i = 0; i < builds->count; i++) {
        Build *build = &builds->items[i];
        if (!build->root)
            build->source = build_describe(build);
        if (has_source(build))
            notice("compiling %s", build->source);
        build->messages = text_new(build->arena);
        tasks[i] = (Task){.build = build, .is_built_by_command = recipe->command};
    }
    parallel_for(builds->count, builds->count, run_task, tasks);
    for (Task *task = tasks; task < tasks + builds->count; task++) {
        bool is_repeat = task > tasks &&
                         text_equal(task[0].build->messages.bytes, task[-1].build->messages.bytes);
        if (!interrupt_pending(error) && !is_repeat)
            progress_quote(task->build->messages.bytes);
        task->build->has_failed = task->error.code;
        if (task->error.code)
            error_set(error, task->error.code, "%s", task->error.message);
    }
    free(tasks);
    return !error->code;
}

/* A lent file may have found all its headers elsewhere. What Python imports, and what a command
 * has built, is in no digest. */
static bool misses_the_change(const Build *base, const Build *head, const Recipe *recipe)
{
    return base->lenders.count && !base->interpreter && !recipe->command &&
           digest_equal(base->code, head->code);
}

bool builds_make(const Builds *builds, const Recipe *recipe, Error *error)
{
    for (size_t i = 0; recipe->command && i < builds->count; i++) {
        notice("building %s", builds->items[i].source);
        builds->items[i].has_failed = !revisions_build(&builds->items[i], recipe->command, error);
        if (builds->items[i].has_failed)
            return false;
    }
    if (!recipe->git_range)
        return compile_all(builds, recipe, error);
    /* Only now, since the user's copy of a file that the command makes must not stand in for it. */
    Build *base = &builds->items[0], *head = &builds->items[1];
    if (!lend_users_files(base, head, error) || !compile_all(builds, recipe, error))
        return false;
    if (misses_the_change(base, head, recipe))
        build_warn(base,
                   "nothing that the benchmark includes or links differs between the revisions");
    return true;
}
