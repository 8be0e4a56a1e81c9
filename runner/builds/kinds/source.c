/* A side that is a source file, and becomes a module. */
#include "runner/builds/compile.h"
#include "runner/builds/kinds/module.h"
#include "runner/builds/toolchain.h"

static bool recognise(SideFile file)
{
    return language_of(file.name) != NOT_SOURCE;
}

static bool add(Build *build, SideFile file, Error *error)
{
    const char *module = compile_module(build, file.name, error);
    if (!module)
        return build->root && error_locate(error, "%s", build->label);
    return module_add(build, module, true, error);
}

const SideKind source_kind = {"a source file (.cu, .c, .cpp)", recognise, add, false};
