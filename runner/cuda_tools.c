#include "runner/cuda_tools.h"

#include "common/base/text.h"
#include "common/system/files.h"

#include <stdlib.h>
#include <unistd.h>

static const char *find_in(Arena *arena, const char *folder, const char *name)
{
    const char *path = path_from(arena, folder, name);
    return *folder && access(path, X_OK) == 0 ? path : NULL;
}

static const char *find_on_path(Arena *arena, const char *name)
{
    Words folders = words_split(arena, getenv("PATH") ? getenv("PATH") : "", ':');
    const char *path = NULL;
    for (size_t i = 0; i < folders.count && !path; i++)
        path = find_in(arena, folders.items[i], name);
    return path;
}

/* PATH may hold only a link to it. */
static const char *find_beside_nvcc(Arena *arena, const char *name)
{
    const char *nvcc = find_on_path(arena, "nvcc");
    nvcc = nvcc ? path_resolve(arena, nvcc) : NULL;
    return nvcc ? find_in(arena, path_folder(arena, nvcc), name) : NULL;
}

static const char *toolkit_folder(void)
{
    for (const char *const *name = TEXTS("CUDA_HOME", "CUDA_PATH"); *name; name++) {
        const char *folder = getenv(*name);
        if (folder && *folder)
            return folder;
    }
    return "/usr/local/cuda";
}

const char *cuda_tool_find(Arena *arena, const char *name)
{
    const char *path = find_on_path(arena, name);
    path = path ? path : find_beside_nvcc(arena, name);
    return path ? path : find_in(arena, path_from(arena, toolkit_folder(), "bin"), name);
}
