#include "runner/builds/git/lend.h"

#include "common/system/files.h"
#include "runner/builds/git/copy.h"
#include "runner/builds/kinds/python.h"
#include "runner/builds/toolchain.h"

#include <string.h>

bool lend_is_possible(const char *file)
{
    return language_of(file) || python_is_file(file);
}

static bool has(const Build *build, const char *file)
{
    return *file != '/' && path_exists(path_from(build->arena, build->root, file));
}

/* Making the file must not lead through a link out of the checkout. */
static bool check_place(const Build *build, const char *file, Error *error)
{
    const char *path = path_from(build->arena, build->root, file);
    while (!path_exists(path))
        path = path_folder(build->arena, path);
    path = path_resolve(build->arena, path);
    return (path && path_is_within(path, build->root)) ||
           error_input(error, "%s: there is no %s, and a symbolic link is in place of its folder",
                       build->source, file);
}

bool lend_new_files(Build *base, const Build *head, Error *error)
{
    Arena *arena = base->arena;
    Words lent = {0};
    LIST_EACH (file, &base->files) {
        if (!lend_is_possible(*file) || has(base, *file) || !has(head, *file))
            continue;
        if (!check_place(base, *file, error))
            return false;
        LIST_PUSH(arena, &lent, *file);
        LIST_PUSH(arena, &base->warnings,
                  arena_format(arena,
                               "the base has no %s: the new one was built against the "
                               "base's sources",
                               *file));
    }
    return copy_paths(arena, head->root, &lent, base->root, error);
}

/* For a file from outside: in the root, where it takes the place of nothing. */
static const char *free_name(const Build *base, const Build *head, const char *file)
{
    const char *name = basename(file);
    while (has(base, name) || has(head, name))
        name = arena_format(base->arena, "outside-%s", name);
    return name;
}

static bool borrow(Build *build, const char *original, const char *name, Error *error)
{
    Arena *arena = build->arena;
    const char *copy = path_from(arena, build->root, name);
    if (!check_place(build, name, error) || !copy_file(arena, original, copy, error))
        return false;
    words_add_once(arena, &build->lenders, path_folder(arena, original));
    digest_add_file(&build->code, copy); /* which no commit stands for */
    return true;
}

bool lend_users_files(Build *base, Build *head, Error *error)
{
    Arena *arena = base->arena;
    for (size_t i = 0; i < head->files.count; i++) {
        const char *file = head->files.items[i];
        const char *original = path_from(arena, head->work_trees.items[0], file);
        if (!lend_is_possible(file) || has(base, file) || has(head, file) || !path_exists(original))
            continue;
        const char *name = *file == '/' ? free_name(base, head, file) : file;
        if (!borrow(base, original, name, error) || !borrow(head, original, name, error))
            return false;
        base->files.items[i] = head->files.items[i] = name;
        if (*file != '/') /* the user may think that it is committed */
            build_warn(base,
                       arena_format(arena,
                                    "neither revision has %s: your file was built against each "
                                    "one's sources",
                                    name));
    }
    return true;
}
