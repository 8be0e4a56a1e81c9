#include "runner/builds/kinds/module.h"

#include "common/base/units.h"
#include "common/cli/notice.h"
#include "runner/builds/isolation.h"
#include "runner/demangle.h"

#include <string.h>

/* The loader names only the first, and each try costs a build. */
static void list_missing(Arena *scratch, const Build *build, const Words *missing)
{
    enum { MOST_LISTED = 20 };
    Words names = {0};
    for (size_t i = 0; i < missing->count && i < MOST_LISTED; i++)
        LIST_PUSH(scratch, &names, demangle(scratch, missing->items[i]));
    notice("warning: %s uses %zu symbol%s that nothing defines: %s%s", build->source,
           missing->count, plural(missing->count), words_join(scratch, &names, "; "),
           missing->count > names.count ? "; ..." : "");
}

bool module_add(Build *build, const char *path, bool is_bound, Error *error)
{
    LIST_PUSH(build->arena, &build->modules, path);
    Properties libraries = {0};
    if (!build_add_libraries(build, path, &libraries, error))
        return false;
    if (build->is_profiled)
        return true;
    Arena *scratch = arena_new();
    Binding binding = isolation_bind(scratch, build, path, &libraries, is_bound);
    if (binding.missing.count)
        list_missing(scratch, build, &binding.missing);
    if (binding.shadowed) {
        const char *warning =
            arena_format(build->arena,
                         "its own %s may never run, since bench-run has loaded "
                         "one first: link it into the module, with -Wl,-Bsymbolic",
                         binding.shadowed);
        LIST_PUSH(build->arena, &build->warnings, warning);
        notice("warning: %s: %s", build->source, warning); /* it may explain a failure to load */
    }
    arena_free(scratch);
    return true;
}

static bool recognise(SideFile file)
{
    return text_ends_with(file.name, ".so") || strstr(file.name, ".so.");
}

static bool add(Build *build, SideFile file, Error *error)
{
    return module_add(build, file.path, false, error) &&
           build_add_input(build, "file", file.path, error);
}

const SideKind module_kind = {"a module (.so)", recognise, add, false};
