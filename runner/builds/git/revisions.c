#include "runner/builds/git/revisions.h"

#include "common/cli/interrupt.h"
#include "common/cli/notice.h"
#include "common/system/files.h"
#include "common/system/process.h"
#include "runner/builds/git/checkout.h"
#include "runner/builds/git/lend.h"
#include "runner/home.h"

#include <string.h>
#include <unistd.h>

static bool is_shallow(Arena *arena, const char *tree)
{
    return text_equal(
        GIT(arena, tree, NULL, &(Error){0}, "rev-parse", "--is-shallow-repository").bytes, "true");
}

static const char *find_commit(Arena *arena, const char *tree, const char *name, Error *error)
{
    const char *commit = *name == '-' ? NULL
                                      : GIT(arena, tree, NULL, &(Error){0}, "rev-parse", "--verify",
                                            arena_format(arena, "%s^{commit}", name))
                                            .bytes;
    if (!commit)
        error_input(error, "--git: '%s' is not a commit of this repository; %s", name,
                    is_shallow(arena, tree)
                        ? "this clone is shallow, and may need `git fetch --unshallow`"
                        : "if it is on a remote, fetch it first");
    return commit;
}

/* A side of the range: what the user called it, and its commit. The working tree has no commit. */
typedef struct {
    const char *name, *commit;
} End;

static bool read_range(Arena *arena, const char *tree, const char *range, End ends[2], Error *error)
{
    const char *dots = strstr(range, "..");
    bool from_merge_base = dots && dots[2] == '.';
    ends[0].name = dots ? arena_slice(arena, range, (size_t)(dots - range)) : range;
    ends[1].name = dots ? dots + 2 + from_merge_base : NULL;
    for (int i = 0; i < 2 && ends[i].name; i++) {
        ends[i].name = *ends[i].name ? ends[i].name : "HEAD";
        if (!(ends[i].commit = find_commit(arena, tree, ends[i].name, error)))
            return false;
    }
    if (!from_merge_base)
        return true;
    ends[0].commit =
        GIT(arena, tree, NULL, &(Error){0}, "merge-base", ends[0].commit, ends[1].commit).bytes;
    if (!ends[0].commit)
        return error_input(error,
                           "--git: %s and %s have no merge base; a shallow clone may need "
                           "`git fetch --unshallow`",
                           ends[0].name, ends[1].name);
    ends[0].name = arena_format(arena, "the merge base with %s", ends[0].name);
    return true;
}

/* The file may exist only in a revision, or only once it is built, so its path is worked out from
 * the text alone. */
static const char *whole_path(Arena *arena, const char *file)
{
    const char *folder = path_resolve(arena, path_folder(arena, file)), *slash = strrchr(file, '/');
    const char *whole = folder ? path_from(arena, folder, slash ? slash + 1 : file)
                               : path_from(arena, path_resolve(arena, "."), file);
    Words parts = words_split(arena, whole, '/'), kept = {0};
    LIST_EACH (part, &parts) {
        if (text_equal(*part, ".."))
            kept.count -= kept.count > 0;
        else if (**part && !text_equal(*part, "."))
            LIST_PUSH(arena, &kept, *part);
    }
    return arena_format(arena, "/%s", words_join(arena, &kept, "/"));
}

/* From the root, or for a file outside the repository its whole path. */
static const char *name_file(Arena *arena, const char *tree, const char *file, Error *error)
{
    const char *path = whole_path(arena, file);
    if (!path_is_within(path, tree) && !(path = path_resolve(arena, path))) /* a link may lead in */
        error_system(error, "--git: %s", file);
    else if (path_is_within(path, tree) && !text_equal(path, tree))
        return path + strlen(tree) + 1;
    else if (!lend_is_possible(path))
        error_input(error,
                    "--git: %s is not in the repository at %s. Only a source or Python file may "
                    "lie outside it",
                    file, tree);
    return path;
}

static Words list_work_trees(Arena *arena, const char *tree)
{
    const char *listing =
        GIT(arena, tree, NULL, &(Error){0}, "worktree", "list", "--porcelain").bytes;
    Words lines = words_split(arena, listing ? listing : "", '\n'), trees = {0};
    LIST_PUSH(arena, &trees, tree);
    LIST_EACH (line, &lines)
        if (text_starts_with(*line, "worktree "))
            LIST_PUSH(arena, &trees, *line + strlen("worktree "));
    return trees;
}

/* The names that the files had in the base. Lending a renamed one would compare it with itself. */
static Words names_before(Arena *arena, const char *tree, const End ends[2], const Words *files)
{
    Words records = git_records(
        GIT(arena, tree, NULL, &(Error){0}, ends[1].commit ? "diff-tree" : "diff-index", "-r", "-z",
            "-M30%", "--name-status", "--diff-filter=R", ends[0].commit, ends[1].commit));
    Words names = {0};
    LIST_EACH (file, files) {
        const char *name = *file;
        for (size_t i = 0; i + 2 < records.count; i += 3) /* each is R, the old name and the new */
            if (text_equal(records.items[i + 2], *file))
                name = records.items[i + 1];
        LIST_PUSH(arena, &names, name);
    }
    return names;
}

static bool check_out(Build *build, const char *tree, End end, Error *error)
{
    Arena *arena = build->arena;
    build->root = path_from(arena, build->folder, "checkout");
    const char *here = build->command.count ? path_resolve(arena, ".") : NULL;
    build->start = here && path_is_within(here, tree)
                       ? arena_format(arena, "%s%s", build->root, here + strlen(tree))
                       : build->root;
    build->source =
        arena_format(arena, "%s %s%s", build_describe(build), end.commit ? "at " : "in ",
                     end.commit ? end.name : "the working tree");
    build->revision = end.commit ? (Revision){.commit = end.commit} : git_revision(arena, tree);
    build->work_trees = list_work_trees(arena, tree);
    if (end.commit)
        build->forbidden = build->work_trees;
    return end.commit
               ? checkout_commit(arena, tree, end.commit, build->root, &build->warnings, error)
               : checkout_working_tree(arena, tree, build->root, error);
}

/* Whether the work tree is at that commit, but for changes that are not committed. */
static bool has_changes_since(Arena *arena, const char *tree, const char *commit)
{
    Revision here = git_revision(arena, tree);
    return here.dirty && text_equal(here.commit, commit);
}

static void digest_changes(Build *build, const char *tree)
{
    Text changes = GIT(build->arena, tree, NULL, &(Error){0}, "diff-index", "--patch",
                       "--full-index", "--submodule=diff", "HEAD");
    digest_add(&build->code, changes.bytes, changes.length);
}

/* Twelve digits are enough for the Linux kernel, and git gives more where they are not. */
static const char *range_by_hash(Arena *arena, const char *tree, const End ends[2], Error *error)
{
    Text range = text_new(arena);
    for (int i = 0; i < 2 && ends[i].commit; i++) {
        const char *hash =
            GIT(arena, tree, NULL, error, "rev-parse", "--short=12", ends[i].commit).bytes;
        if (!hash)
            return NULL;
        text_separate(&range, "..");
        text_add(&range, hash);
    }
    return range.bytes;
}

bool revisions_check_out(const char *range, bool has_command, Build *base, Build *head,
                         const char **by_hash, Error *error)
{
    Arena *arena = base->arena;
    const char *tree = GIT(arena, NULL, NULL, error, "rev-parse", "--show-toplevel").bytes;
    if (!tree)
        return error_locate(error, "--git");
    Words files = {0};
    LIST_EACH (file, &base->files)
        LIST_PUSH(arena, &files, name_file(arena, tree, *file, error));
    head->files = files;
    End ends[2] = {0};
    if (error->code || !read_range(arena, tree, range, ends, error) ||
        !(*by_hash = range_by_hash(arena, tree, ends, error)))
        return false;
    base->files = names_before(arena, tree, ends, &files);
    if (text_equal(ends[0].commit, ends[1].commit))
        LIST_PUSH(arena, &base->warnings, "both sides are the same commit");
    if (ends[1].commit && has_changes_since(arena, tree, ends[1].commit))
        notice("your uncommitted changes are not measured: to include them, use --git BASE with no "
               "dots");
    if (has_command && !ends[1].commit)
        digest_changes(head, tree);
    return check_out(base, tree, ends[0], error) && check_out(head, tree, ends[1], error) &&
           lend_new_files(base, head, error);
}

bool revisions_build(const Build *build, const char *command, Error *error)
{
    const char *argv[] = {"sh", "-c", command, NULL};
    Command shell = {
        .argv = argv, .folder = build->root, .environment = git_variables(build->arena)};
    LIST_PUSH(build->arena, &shell.environment, arena_format(build->arena, "PWD=%s", build->root));
    LIST_PUSH(
        build->arena, &shell.environment,
        arena_format(build->arena, "BENCH_INCLUDE=%s", home_path(build->arena, INCLUDE_FOLDER)));
    int status;
    if (!interrupt_run(shell, STDERR_FILENO, (Watch){0}, &status, error))
        return false;
    return status == 0 || error_input(error, "--build %s for %s",
                                      process_ending(build->arena, status), build->source);
}
