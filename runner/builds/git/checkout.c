/* `git worktree` would do much of this, but it registers the checkout in the user's repository,
 * where a killed run would leave it, and it runs the user's hooks. */
#include "runner/builds/git/checkout.h"

#include "common/base/files.h"
#include "common/base/process.h"
#include "runner/builds/git/git.h"

#include <string.h>
#include <unistd.h>

/* A repository of the user's. `tree` is NULL for a submodule that is not checked out just now. */
typedef struct {
    const char *git_folder, *tree;
} Repository;

static const char *git_option(Arena *arena, Repository repository)
{
    return arena_format(arena, "--git-dir=%s", repository.git_folder);
}

/* Makes `target` a repository that is at `commit` and borrows the user's objects, so that a build
 * can ask git what it is building. */
static bool start_repository(Arena *arena, Repository source, const char *commit,
                             const char *target, Error *error)
{
    const char *objects = GIT(arena, source.git_folder, NULL, error, git_option(arena, source),
                              "rev-parse", "--git-path", "objects")
                              .bytes;
    const char *format = strlen(commit) > 40 ? "--object-format=sha256" : "--quiet";
    if (!objects || !files_make_folder(target, error) ||
        !GIT(arena, target, NULL, error, "init", "--quiet", "--template=", format).bytes)
        return false;
    objects = path_from(arena, source.git_folder, objects);
    Text tags = GIT(arena, source.git_folder, NULL, error, git_option(arena, source),
                    "for-each-ref", "--format=%(objectname) %(refname)", "refs/tags");
    if (tags.length) {
        text_add(&tags, "\n");
        files_write(path_from(arena, target, ".git/packed-refs"), tags.bytes, tags.length, error);
    }
    return !error->code &&
           files_write(path_from(arena, target, ".git/objects/info/alternates"), objects,
                       strlen(objects), error) &&
           files_write(path_from(arena, target, ".git/HEAD"), commit, strlen(commit), error);
}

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
        return (Repository){
            GIT(arena, tree, NULL, &(Error){0}, "rev-parse", "--absolute-git-dir").bytes, tree};
    const char *kept = arena_format(arena, "%s/modules/%s", parent.git_folder,
                                    submodule_name(arena, target, path));
    return (Repository){path_exists(kept) ? kept : NULL, NULL};
}

static bool check_out(Arena *arena, Repository source, const char *commit, const char *target,
                      Words *warnings, Error *error);

/* `entry` is "160000 COMMIT STAGE\tPATH". */
static bool check_out_submodule(Arena *arena, Repository parent, const char *entry,
                                const char *target, Words *warnings, Error *error)
{
    const char *commit = words_split(arena, entry, ' ').items[1], *path = strchr(entry, '\t') + 1;
    Repository source = find_submodule(arena, parent, target, path);
    if (!source.git_folder) {
        LIST_PUSH(arena, warnings,
                  arena_format(arena,
                               "the submodule %s was left empty: `git submodule update "
                               "--init` would fetch it",
                               path));
        return true;
    }
    if (!GIT(arena, target, NULL, &(Error){0}, git_option(arena, source), "--work-tree=.",
             "cat-file", "-e", commit)
             .bytes)
        return error_input(error,
                           "the submodule %s lacks a commit: run `git fetch origin %s` in it", path,
                           commit);
    return check_out(arena, source, commit, path_from(arena, target, path), warnings, error);
}

static bool check_out(Arena *arena, Repository source, const char *commit, const char *target,
                      Words *warnings, Error *error)
{
    /* Through the user's repository, for its filters and its way of fetching missing objects. */
    const char *from = git_option(arena, source), *index = path_from(arena, target, ".git/index");
    if (!start_repository(arena, source, commit, target, error) ||
        !GIT(arena, target, index, error, from, "--work-tree=.", "-c", "core.sparseCheckout=false",
             "read-tree", commit)
             .bytes ||
        !GIT(arena, target, index, error, from, "--work-tree=.", "-c", "core.sparseCheckout=false",
             "checkout-index", "--all", "--index")
             .bytes)
        return false;
    Words entries = git_records(GIT(arena, target, NULL, error, "ls-files", "--stage", "-z"));
    LIST_EACH (entry, &entries)
        if (text_starts_with(*entry, "160000 ") &&
            !check_out_submodule(arena, source, *entry, target, warnings, error))
            return false;
    return !error->code;
}

static Repository repository_at(Arena *arena, const char *tree, Error *error)
{
    return (Repository){GIT(arena, tree, NULL, error, "rev-parse", "--absolute-git-dir").bytes,
                        tree};
}

bool checkout_commit(Arena *arena, const char *tree, const char *commit, const char *target,
                     Words *warnings, Error *error)
{
    Repository source = repository_at(arena, tree, error);
    return source.git_folder && check_out(arena, source, commit, target, warnings, error);
}

bool checkout_copy(Arena *arena, const char *from, const Words *paths, const char *to, Error *error)
{
    enum { PATHS_AT_ONCE = 200 }; /* far within any limit on a command's length */
    for (size_t first = 0; first < paths->count; first += PATHS_AT_ONCE) {
        Words argv = words_split(arena, "cp --archive --force --reflink=auto --parents -t", ' ');
        LIST_PUSH(arena, &argv, to);
        LIST_PUSH(arena, &argv, "--");
        for (size_t i = first; i < paths->count && i < first + PATHS_AT_ONCE; i++)
            LIST_PUSH(arena, &argv, paths->items[i]);
        LIST_PUSH(arena, &argv, NULL);
        Captured cp;
        if (!process_capture(arena, (Command){.argv = argv.items, .folder = from}, "", &cp, error))
            return false;
        if (cp.status != 0)
            return error_environment(error, "%s", text_trim(cp.errors.bytes));
    }
    return true;
}

bool checkout_working_tree(Arena *arena, const char *tree, const char *target, Error *error)
{
    Repository source = repository_at(arena, tree, error);
    const char *head = GIT(arena, tree, NULL, &(Error){0}, "rev-parse", "--verify", "HEAD").bytes;
    if (!source.git_folder || !files_make_folder(target, error) ||
        (head && (!start_repository(arena, source, head, target, error) ||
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
    return !error->code && checkout_copy(arena, tree, &present, target, error);
}
