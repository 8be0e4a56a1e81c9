#include "reports/folder.h"

#include "common/base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define DRAFTS ".bench-compare-drafts"
#define MANIFEST FOLDER_PLOTS ".bench-compare"

typedef struct {
    const char *name;
    Draft draft;
} Entry;

struct Folder {
    Arena *arena;
    const char *path;
    int lock;
    LIST(Entry) entries;
    Words old_plots, new_plots, retired;
};

static const char *path_of(const Folder *folder, const char *name)
{
    return arena_format(folder->arena, "%s/%s", folder->path, name);
}

/* Permissions do not tell of a read-only disk or of a spent quota. Trying does. */
static bool check_writable(Arena *arena, const char *path, Error *error)
{
    char *nearest = arena_text(arena, path);
    struct stat status;
    while (lstat(nearest, &status) != 0 && errno == ENOENT && !text_equal(nearest, "."))
        nearest = arena_text(arena, dirname(nearest));
    char *probe = arena_format(arena, "%s/" DRAFTS "-XXXXXX", nearest);
    return (mkdtemp(probe) && rmdir(probe) == 0) || error_system(error, "cannot write in %s", path);
}

static bool check_contents(const Folder *folder, const Words *names, Error *error)
{
    struct stat status;
    LIST_EACH (name, names) {
        const char *path = path_of(folder, *name);
        if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
            return error_input(error, "%s is a folder: move it, or choose another place", path);
    }
    char *plots = arena_format(folder->arena, "%s/" FOLDER_PLOTS, folder->path);
    plots[strlen(plots) - 1] = '\0'; /* with its slash, a link would be followed */
    if (lstat(plots, &status) != 0)
        return true;
    if (!S_ISDIR(status.st_mode))
        return error_input(error, "%s is a file or a link: move it, or choose another place",
                           plots);
    return check_writable(folder->arena, plots, error);
}

bool folder_check(const char *path, const Words *names, Error *error)
{
    Folder folder = {.arena = arena_new(), .path = path};
    bool ok = check_writable(folder.arena, path, error) && check_contents(&folder, names, error);
    arena_free(folder.arena);
    return ok;
}

static bool make_folders(Arena *arena, const char *path, Error *error)
{
    for (const char *end = path; *end;) {
        end = strchrnul(end + 1, '/');
        const char *part = arena_slice(arena, path, (size_t)(end - path));
        if (mkdir(part, 0777) != 0 && errno != EEXIST)
            return error_system(error, "cannot make the folder %s", part);
    }
    return true;
}

/* Also clears away what a writer that was killed left behind. */
static void remove_drafts(const Folder *folder)
{
    int file = openat(folder->lock, DRAFTS, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *drafts = file < 0 ? NULL : fdopendir(file);
    if (!drafts)
        return;
    for (struct dirent *entry; (entry = readdir(drafts));)
        unlinkat(file, entry->d_name, 0);
    closedir(drafts);
    unlinkat(folder->lock, DRAFTS, AT_REMOVEDIR);
}

/* Anyone can edit the manifest, so a line counts only if it names a file among the plots. */
static void read_manifest(Folder *folder)
{
    FILE *manifest = fopen(path_of(folder, MANIFEST), "re");
    if (!manifest)
        return;
    for (char line[NAME_MAX + 2]; fgets(line, sizeof line, manifest);)
        if (!strchr(line, '/'))
            words_add_once(folder->arena, &folder->old_plots,
                           arena_format(folder->arena, FOLDER_PLOTS "%s", text_trim(line)));
    fclose(manifest);
}

Folder *folder_open(Arena *arena, const char *path, Error *error)
{
    if (!make_folders(arena, path, error))
        return NULL;
    Folder *folder = ARENA_NEW(arena, Folder);
    *folder = (Folder){arena, path, .lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    if (folder->lock < 0) {
        error_system(error, "cannot open %s", path);
        return NULL;
    }
    flock(folder->lock, LOCK_EX); /* where a file system has no locks, we go on without */
    remove_drafts(folder);
    read_manifest(folder);
    if (mkdirat(folder->lock, DRAFTS, 0777) == 0)
        return folder;
    error_system(error, "cannot write in %s", path);
    close(folder->lock);
    return NULL;
}

bool folder_is_free(const Folder *folder, const char *name)
{
    struct stat status;
    return !words_contain(&folder->new_plots, name) &&
           (words_contain(&folder->old_plots, name) || lstat(path_of(folder, name), &status) != 0);
}

static bool open_entry(const Folder *folder, const char *name, Entry *entry, Error *error)
{
    const char *slash = strrchr(name, '/');
    const char *path =
        arena_format(folder->arena, "%s/" DRAFTS "/%s", folder->path, slash ? slash + 1 : name);
    *entry = (Entry){name, {fopen(path, "wxe"), path}};
    return entry->draft.stream || error_system(error, "cannot write %s", path_of(folder, name));
}

static bool close_entry(const Folder *folder, const Entry *entry, Error *error)
{
    bool whole = !ferror(entry->draft.stream);
    return (fclose(entry->draft.stream) == 0 && whole) ||
           error_system(error, "cannot write %s", path_of(folder, entry->name));
}

static bool place_entry(const Folder *folder, const Entry *entry, Error *error)
{
    const char *path = path_of(folder, entry->name);
    return rename(entry->draft.path, path) == 0 || error_system(error, "cannot replace %s", path);
}

bool folder_draft(Folder *folder, const char *name, Draft *draft, Error *error)
{
    Entry entry;
    if (!open_entry(folder, name, &entry, error))
        return false;
    LIST_PUSH(folder->arena, &folder->entries, entry);
    if (text_starts_with(name, FOLDER_PLOTS))
        LIST_PUSH(folder->arena, &folder->new_plots, name);
    *draft = entry.draft;
    return true;
}

void folder_retire(Folder *folder, const char *name)
{
    LIST_PUSH(folder->arena, &folder->retired, name);
}

static bool write_manifest(const Folder *folder, const Words *plots, Error *error)
{
    if (!plots->count) {
        if (unlink(path_of(folder, MANIFEST)) == 0)
            rmdir(path_of(folder, FOLDER_PLOTS)); /* which fails if it holds others' files */
        return true;
    }
    Entry manifest;
    if (!make_folders(folder->arena, path_of(folder, FOLDER_PLOTS), error) ||
        !open_entry(folder, MANIFEST, &manifest, error))
        return false;
    LIST_EACH (plot, plots)
        fprintf(manifest.draft.stream, "%s\n", *plot + strlen(FOLDER_PLOTS));
    return close_entry(folder, &manifest, error) && place_entry(folder, &manifest, error);
}

/* A plot is in the manifest from before it appears until after it is gone, whenever we are killed.
 */
static bool publish(const Folder *folder, Error *error)
{
    Words all_plots = folder->old_plots;
    LIST_EACH (plot, &folder->new_plots)
        words_add_once(folder->arena, &all_plots, *plot);
    if (!write_manifest(folder, &all_plots, error))
        return false;
    LIST_EACH (entry, &folder->entries)
        if (!place_entry(folder, entry, error))
            return false;
    LIST_EACH (plot, &folder->old_plots)
        if (!words_contain(&folder->new_plots, *plot))
            unlink(path_of(folder, *plot));
    LIST_EACH (name, &folder->retired)
        unlink(path_of(folder, *name));
    return write_manifest(folder, &folder->new_plots, error);
}

bool folder_close(Folder *folder, bool keep, Error *error)
{
    LIST_EACH (entry, &folder->entries)
        keep &= close_entry(folder, entry, error);
    keep = keep && publish(folder, error);
    remove_drafts(folder);
    close(folder->lock);
    return keep;
}
