/* A side that is a program, which measures by itself. */
#include "common/system/files.h"
#include "runner/builds/kinds/kind.h"

static bool recognise(SideFile file)
{
    return path_is_program(file.path);
}

static bool add(Build *build, SideFile file, Error *error)
{
    if (build->files.count > 1)
        return error_input(error, "the program %s must be alone on its side", file.name);
    build->program = file.path;
    return build_add_libraries(build, file.path, &(Properties){0}, error) &&
           build_add_input(build, "file", file.path, error);
}

const SideKind program_kind = {"an executable program", recognise, add, true};
