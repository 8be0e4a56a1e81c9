#include "runner/builds/git/repository.h"

#include "common/system/files.h"
#include "runner/builds/git/copy.h"
#include "runner/builds/git/git.h"

#include <string.h>

enum { SHA1_DIGITS = 40 };

Repository repository_at(Arena *arena, const char *tree, Error *error)
{
    return (Repository){GIT(arena, tree, NULL, error, "rev-parse", "--absolute-git-dir").bytes,
                        tree};
}

const char *repository_option(Arena *arena, Repository repository)
{
    return arena_format(arena, "--git-dir=%s", repository.git_folder);
}

#define ASK(arena, source, error, ...) \
    GIT(arena, (source).git_folder, NULL, error, repository_option(arena, source), __VA_ARGS__)

/* A linked work tree keeps most of its repository in the main one's folder. */
static const char *find_part(Arena *arena, Repository source, const char *name, Error *error)
{
    const char *path = ASK(arena, source, error, "rev-parse", "--git-path", name).bytes;
    return path ? path_from(arena, source.git_folder, path) : NULL;
}

/* Whatever the user prefers for new repositories, this one needs the commit's kind of hash, and
 * references in plain files. A git that is too old for these settings ignores them. */
static bool initialise(Arena *arena, const char *commit, const char *target, Error *error)
{
    return files_make_folder(target, error) &&
           GIT(arena, target, NULL, error, "-c", "init.defaultObjectFormat=sha1", "-c",
               "init.defaultRefFormat=files", "init", "--quiet",
               "--template=", strlen(commit) > SHA1_DIGITS ? "--object-format=sha256" : NULL)
               .bytes;
}

static bool write_lines(Arena *arena, const char *target, const char *name, const char *lines,
                        Error *error)
{
    const char *text = arena_format(arena, "%s\n", lines);
    return !*lines ||
           files_write(arena_format(arena, "%s/.git/%s", target, name), text, strlen(text), error);
}

bool repository_start(Arena *arena, Repository source, const char *commit, const char *target,
                      Error *error)
{
    const char *objects = find_part(arena, source, "objects", error);
    const char *shallow = find_part(arena, source, "shallow", error);
    Text references = ASK(arena, source, error, "for-each-ref", "--format=%(objectname) %(refname)",
                          "refs/heads", "refs/remotes", "refs/replace", "refs/tags");
    return !error->code && initialise(arena, commit, target, error) &&
           write_lines(arena, target, "objects/info/alternates", objects, error) &&
           write_lines(arena, target, "packed-refs", references.bytes, error) &&
           write_lines(arena, target, "HEAD", commit, error) &&
           (!path_exists(shallow) ||
            copy_file(arena, shallow, path_from(arena, target, ".git/shallow"), error));
}
