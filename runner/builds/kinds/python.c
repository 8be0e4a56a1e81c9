/* A side that is a Python file. Its interpreter is then the worker, and loads it as a module; or
 * runs it, if any program will do. */
#include "runner/builds/kinds/python.h"

#include "common/system/files.h"
#include "runner/builds/kinds/kind.h"
#include "runner/home.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool python_is_file(const char *name)
{
    return text_ends_with(name, ".py");
}

/* Its links stay, since an environment is known by the path of its interpreter. */
static const char *find_interpreter(const Build *build)
{
    const char *name = build->python ? build->python : getenv("BENCH_PYTHON");
    if (!name || !*name)
        return "python3";
    return strchr(name, '/') ? path_from(build->arena, path_resolve(build->arena, "."), name)
                             : name;
}

static bool recognise(SideFile file)
{
    return python_is_file(file.name);
}

static bool add(Build *build, SideFile file, Error *error)
{
    build->interpreter = find_interpreter(build);
    if (strchr(build->interpreter, '/') && access(build->interpreter, X_OK) != 0)
        return error_system(error, "cannot run the Python at %s", build->interpreter);
    if (build->is_any_program && build->files.count > 1)
        return error_input(error, "the program %s must be alone on its side", file.name);
    if (build->is_any_program)
        build->program = file.path;
    else
        LIST_PUSH(build->arena, &build->modules, file.path);
    return build_add_input(build, "file", file.path, error);
}

const SideKind python_kind = {"a Python file (.py)", recognise, add, true};

/* Or a package that is installed from the user's tree would be the same code on both sides. */
const char *python_path_variable(const Build *build)
{
    const char *inherited = getenv("PYTHONPATH");
    bool has_more = inherited && *inherited;
    return arena_format(build->arena, "PYTHONPATH=%s:%s/src%s%s", build->root, build->root,
                        has_more ? ":" : "", has_more ? inherited : "");
}

static void add_option(Arena *arena, Words *command, const char *name, const char *value)
{
    if (value)
        LIST_PUSH(arena, command, arena_format(arena, "--%s=%s", name, value));
}

Words python_worker_command(Arena *arena, const Builds *builds)
{
    Words command = {0};
    LIST_EACH (build, builds) {
        if (!build->interpreter)
            continue;
        if (!command.count) {
            LIST_PUSH(arena, &command, build->interpreter);
            LIST_PUSH(arena, &command, home_path(arena, PYTHON_WORKER));
        }
        add_option(arena, &command, "checkout", build->root);
        LIST_EACH (tree, &build->work_trees)
            add_option(arena, &command, "tree", *tree);
        LIST_EACH (folder, &build->lenders)
            add_option(arena, &command, "lender", *folder);
        LIST_EACH (folder, &build->allowed)
            add_option(arena, &command, "allow", path_resolve(arena, *folder));
    }
    return command;
}
