/* `git worktree` would do much of this, but it registers the checkout in the user's repository,
 * where a killed run would leave it, and it runs the user's hooks. */
#include "runner/builds/git/checkout.h"

#include "common/system/files.h"
#include "runner/builds/git/copy.h"
#include "runner/builds/git/git.h"
#include "runner/builds/git/lfs.h"
#include "runner/builds/git/repository.h"

#include <string.h>

/* Options for git: every file is wanted, in the folder where it runs. */
#define ALL_HERE "--work-tree=.", "-c", "core.sparseCheckout=false"

/* The submodule's name, which .gitmodules may give as other than its path. */
static const char *submodule_name(Arena *arena, const char *target, const char *path)
{
    Words entries = git_records(GIT(arena, target, NULL, &(Error){0}, "config", "-z", "--file",
                                    ".gitmodules", "--get-regexp", "^submodule\\..*\\.path$"));
    const char *ending = arena_format(arena, ".path\n%s", path);
    LIST_EACH (entry, &entries)
        if (text_ends_with(*entry, ending))
            return arena_slice(arena, *entry + strlen("submodule."),
                               strlen(*entry) - strlen("submodule.") - strlen(ending));
    return path;
}

static Repository find_submodule(Arena *arena, Repository parent, const char *target,
                                 const char *path)
{
    const char *tree = parent.tree ? path_from(arena, parent.tree, path) : NULL;
    if (tree && path_exists(path_from(arena, tree, ".git")))
        return repository_at(arena, tree, &(Error){0});
    const char *kept = arena_format(arena, "%s/modules/%s", parent.git_folder,
                                    submodule_name(arena, target, path));
    return (Repository){path_exists(kept) ? kept : NULL, NULL};
}

static bool check_out(Arena *arena, Repository source, const char *commit, const char *target,
                      Words *warnings, Error *error);

/* `entry` is "160000 COMMIT STAGE\tPATH". One that the user has not fetched is added to `empty`. */
static bool check_out_submodule(Arena *arena, Repository parent, const char *entry,
                                const char *target, Words *empty, Words *warnings, Error *error)
{
    const char *commit = words_split(arena, entry, ' ').items[1], *path = strchr(entry, '\t') + 1;
    Repository source = find_submodule(arena, parent, target, path);
    if (!source.git_folder) {
        LIST_PUSH(arena, empty, path);
        return true;
    }
    if (!GIT(arena, target, NULL, &(Error){0}, repository_option(arena, source), "--work-tree=.",
             "cat-file", "-e", commit)
             .bytes)
        return error_input(error,
                           "the submodule %s lacks a commit: run `git fetch origin %s` in it", path,
                           commit);
    return check_out(arena, source, commit, path_from(arena, target, path), warnings, error);
}

/* Through the user's repository, for its filters and its way of fetching missing objects. */
static bool write_files(Arena *arena, Repository source, const char *commit, const char *target,
                        Error *error)
{
    const char *from = repository_option(arena, source);
    const char *index = path_from(arena, target, ".git/index");
    if (!GIT(arena, target, index, error, from, ALL_HERE, "read-tree", commit).bytes)
        return false;
    return GIT(arena, target, index, &(Error){0}, from, ALL_HERE, LFS_IF_AVAILABLE,
               "checkout-index", "--all", "--index")
               .bytes ||
           GIT(arena, target, index, error, from, ALL_HERE, LFS_OFF, "checkout-index", "--all",
               "--index", "--force")
               .bytes;
}

static bool check_out(Arena *arena, Repository source, const char *commit, const char *target,
                      Words *warnings, Error *error)
{
    if (!repository_start(arena, source, commit, target, error) ||
        !write_files(arena, source, commit, target, error))
        return false;
    lfs_warn_of_pointers(arena, target, warnings);
    Words entries = git_records(GIT(arena, target, NULL, error, "ls-files", "--stage", "-z"));
    Words empty = {0};
    LIST_EACH (entry, &entries)
        if (text_starts_with(*entry, "160000 ") &&
            !check_out_submodule(arena, source, *entry, target, &empty, warnings, error))
            return false;
    if (empty.count)
        LIST_PUSH(
            arena, warnings,
            arena_format(
                arena,
                "submodules were left empty, which `git submodule update --init` would fetch: %s",
                words_join(arena, &empty, ", ")));
    return !error->code;
}

bool checkout_commit(Arena *arena, const char *tree, const char *commit, const char *target,
                     Words *warnings, Error *error)
{
    Repository source = repository_at(arena, tree, error);
    return source.git_folder && check_out(arena, source, commit, target, warnings, error);
}

bool checkout_working_tree(Arena *arena, const char *tree, const char *target, Error *error)
{
    Repository source = repository_at(arena, tree, error);
    const char *head = GIT(arena, tree, NULL, &(Error){0}, "rev-parse", "--verify", "HEAD").bytes;
    if (!source.git_folder || !files_make_folder(target, error) ||
        (head && (!repository_start(arena, source, head, target, error) ||
                  !GIT(arena, target, NULL, error, "read-tree", head).bytes)))
        return false;

    Words listed = git_records(GIT(arena, tree, NULL, error, "ls-files", "-z", "--cached",
                                   "--others", "--exclude-standard"));
    Words present = {0};
    LIST_EACH (path, &listed) {
        const char *original = path_from(arena, tree, *path);
        bool is_repeat = path != listed.items && text_equal(path[0], path[-1]); /* in a conflict */
        if (is_repeat || !path_exists(original) || path_is_within(original, target))
            continue;
        if (!path_exists(path_from(arena, original, ".git")))
            LIST_PUSH(arena, &present, *path);
        else if (!checkout_working_tree(arena, original, path_from(arena, target, *path), error))
            return false;
    }
    return !error->code && copy_paths(arena, tree, &present, target, error);
}
