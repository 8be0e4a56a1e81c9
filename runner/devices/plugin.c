#include "runner/devices/plugin.h"

#include "common/system/files.h"

#include <dlfcn.h>

const char *plugin_path(Arena *arena, const char *name)
{
    static const char landmark = 0;
    Dl_info library;
    return dladdr(&landmark, &library)
               ? path_from(arena, path_folder(arena, library.dli_fname), name)
               : name;
}
