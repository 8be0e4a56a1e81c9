#include "runner/builds/kinds/kinds.h"

#include "common/system/files.h"
#include "runner/builds/kinds/unloaded.h"

#include <errno.h>
#include <string.h>

extern const SideKind source_kind, python_kind, module_kind, program_kind;

/* The first that recognises a file takes it. */
static const SideKind *const kinds[] = {&source_kind, &python_kind, &module_kind, &program_kind};

bool kinds_add_file(Build *build, const char *name, Error *error)
{
    Arena *arena = build->arena;
    SideFile file = {name, path_resolve(arena, path_from(arena, build->root, name))};
    if (!file.path)
        return error_input(error, "%s: %s", build->root ? build->source : name, strerror(errno));
    if (build->is_unloaded)
        return unloaded_add(build, file, error);
    Text others = text_new(arena);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (build->is_any_program && !kinds[i]->can_be_program)
            continue;
        if (kinds[i]->recognise(file))
            return kinds[i]->add(build, file, error);
        text_separate(&others, i + 1 < COUNT_OF(kinds) ? ", " : " or ");
        text_add(&others, kinds[i]->description);
    }
    return error_input(error, "%s is not %s. %s", name, others.bytes,
                       build->is_any_program
                           ? "--trace and --pattern need a program that is already built"
                           : "bench-compare compares result files");
}
