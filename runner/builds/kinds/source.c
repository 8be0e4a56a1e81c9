/* A side that is a source file, and becomes a module. */
#include "runner/builds/compile.h"
#include "runner/builds/kinds/module.h"
#include "runner/builds/toolchain.h"

static bool recognise(SideFile file)
{
    return language_of(file.name) != NOT_SOURCE;
}

static bool takes_nvcc(const Build *build, const char *file)
{
    Words sources = toolchain_sources(build, file);
    LIST_EACH (source, &sources)
        if (language_of(*source) == LANGUAGE_CUDA)
            return true;
    return false;
}

/* The folder that a file was lent from is searched after all others, so that a header there never
 * hides the revision's. These flags are not the user's, and so do not stay in the build. */
static const char *compile_with_lenders(Build *build, const char *file, Error *error)
{
    const Words given = build->cflags;
    LIST_EACH (folder, &build->lenders)
        LIST_PUSH(
            build->arena, &build->cflags,
            arena_format(build->arena,
                         takes_nvcc(build, file) ? "-Xcompiler=\"-idirafter%s\"" : "-idirafter%s",
                         *folder));
    const char *module = compile_module(build, file, error);
    build->cflags = given;
    return module;
}

static bool add(Build *build, SideFile file, Error *error)
{
    const char *module = compile_with_lenders(build, file.name, error);
    if (!module)
        return build->root && error_locate(error, "%s", build->label);
    return module_add(build, module, true, error);
}

const SideKind source_kind = {"a source file (.cu, .c, .cpp)", recognise, add, false};
