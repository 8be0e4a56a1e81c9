#include "runner/builds/make.h"

#include "common/base/files.h"
#include "common/cli/interrupt.h"
#include "common/cli/notice.h"
#include "common/cli/progress.h"
#include "runner/builds/compile.h"
#include "runner/builds/git/revisions.h"
#include "runner/builds/isolation.h"
#include "runner/builds/linkage.h"
#include "runner/builds/toolchain.h"
#include "runner/home.h"

#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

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

/* A build system may have linked against the user's tree as readily as a compiler. */
static bool check_libraries(const Build *build, const char *path, Error *error)
{
    Properties libraries = {0};
    if (build->forbidden.count)
        linkage_libraries(build->arena, path, &build->environment, &libraries, &(Error){0});
    LIST_EACH (library, &libraries)
        if (!compile_check_origin(build, "library", library->value, error))
            return false;
    return compile_check_origin(build, "file", path, error);
}

static void add_module(Build *build, const char *path, bool is_compiled_here)
{
    LIST_PUSH(build->arena, &build->modules, path);
    Arena *scratch = arena_new();
    const char *name = isolation_shadowed(scratch, build, path, is_compiled_here);
    if (name) {
        const char *warning =
            arena_format(build->arena,
                         "its own %s may never run, since bench-run has loaded "
                         "one first: link it into the module, with -Wl,-Bsymbolic",
                         name);
        LIST_PUSH(build->arena, &build->warnings, warning);
        notice("warning: %s: %s", build->source, warning); /* it may explain a failure to load */
    }
    arena_free(scratch);
}

static bool add_file(Build *build, const char *file, Text *messages, Error *error)
{
    const char *path = path_resolve(build->arena, path_from(build->arena, build->root, file));
    if (!path)
        return error_input(error, "%s: %s", build->root ? build->source : file, strerror(errno));
    bool is_module = text_ends_with(file, ".so") || strstr(file, ".so.");
    if (language_of(file)) {
        if (!(path = compile_module(build, file, messages, error)))
            return build->root ? error_locate(error, "%s", build->label) : false;
    } else if (!is_module && path_is_program(path)) {
        build->program = path;
    } else if (!is_module) {
        return error_input(error,
                           "%s is not a source file (.cu, .c, .cpp), a module (.so) or an "
                           "executable program. bench-compare compares result files",
                           file);
    }
    if (!build->program)
        add_module(build, path, language_of(file));
    else if (build->files.count > 1)
        return error_input(error, "the program %s must be alone on its side", file);
    return check_libraries(build, path, error);
}

/* One build's compiling, on a thread of its own. */
typedef struct {
    Build *build;
    Text messages;
    Error error;
    pthread_t thread;
    bool has_thread;
} Task;

static void *run_task(void *argument)
{
    Task *task = argument;
    Build *build = task->build;
    if (!build->files.count)
        find_experiments(build, &task->error);
    LIST_EACH (file, &build->files)
        if (!task->error.code)
            add_file(build, *file, &task->messages, &task->error);
    if (build->root)
        return NULL;
    build->source = build->files.count ? words_join(build->arena, &build->files, ", ")
                                       : "the built-in experiments";
    build->revision = git_revision(
        build->arena, build->files.count ? path_folder(build->arena, build->files.items[0]) : NULL);
    return NULL;
}

static bool has_source(const Build *build)
{
    LIST_EACH (file, &build->files)
        if (language_of(*file))
            return true;
    return false;
}

bool builds_need_workspace(const Builds *builds, const char *git_range)
{
    return git_range || builds->count > 1 || has_source(&builds->items[0]);
}

bool builds_check_out(const Builds *builds, const Recipe *recipe, Error *error)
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
    bool ok = revisions_check_out(recipe->git_range, &builds->items[0], &builds->items[1], error);
    LIST_EACH (build, builds) /* now, since they may explain a compiler's complaint */
        LIST_EACH (warning, &build->warnings)
            notice("warning: %s", *warning);
    return ok;
}

static bool compile_all(const Builds *builds, Error *error)
{
    Task *tasks = memory_new(builds->count, sizeof *tasks);
    for (size_t i = 0; i < builds->count; i++) {
        Build *build = &builds->items[i];
        if (has_source(build))
            notice("compiling %s",
                   build->root ? build->source : words_join(build->arena, &build->files, ", "));
        tasks[i] = (Task){.build = build, .messages = text_new(build->arena)};
        tasks[i].has_thread = pthread_create(&tasks[i].thread, NULL, run_task, &tasks[i]) == 0;
    }
    for (Task *task = tasks; task < tasks + builds->count; task++) {
        if (task->has_thread)
            pthread_join(task->thread, NULL);
        else
            run_task(task);
        bool is_repeat =
            task > tasks && text_equal(task[0].messages.bytes, task[-1].messages.bytes);
        if (!interrupt_pending(error) && !is_repeat)
            progress_quote(task->messages.bytes);
        task->build->has_failed = task->error.code;
        if (task->error.code)
            error_set(error, task->error.code, "%s", task->error.message);
    }
    free(tasks);
    return !error->code;
}

bool builds_make(const Builds *builds, const Recipe *recipe, Error *error)
{
    for (size_t i = 0; recipe->command && i < builds->count; i++) {
        notice("building %s", builds->items[i].source);
        builds->items[i].has_failed = !revisions_build(&builds->items[i], recipe->command, error);
        if (builds->items[i].has_failed)
            return false;
    }
    return compile_all(builds, error);
}
