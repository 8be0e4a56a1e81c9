/* Folders, files and paths. */
#ifndef COMMON_SYSTEM_FILES_H
#define COMMON_SYSTEM_FILES_H

#include "common/base/error.h"

/* A new, private folder under $TMPDIR, as a path without links. */
const char *files_temporary_folder(Arena *arena, Error *error);
/* Removes a folder and all in it, following no link. Takes NULL. */
void files_remove(const char *folder);

/* Makes the folder and any missing above it. */
bool files_make_folder(const char *path, Error *error);
bool files_write(const char *path, const char *bytes, size_t count, Error *error);

/* `path`, taken from `folder` unless it is absolute or `folder` is NULL. */
const char *path_from(Arena *arena, const char *folder, const char *path);
/* Absolute and without links, or NULL if there is no such file. */
const char *path_resolve(Arena *arena, const char *path);
const char *path_folder(Arena *arena, const char *path);
/* A file's name from any words. Only ASCII letters and digits come through, so it can neither leave
 * its folder nor need quoting; and only in lower case, since some disks cannot tell cases apart. */
const char *path_stem(Arena *arena, const char *words, size_t longest, const char *otherwise);
/* For two resolved paths. */
bool path_is_within(const char *path, const char *folder);
bool path_exists(const char *path);
/* Whether `path` is a program or script. A result file with execute permission is not. */
bool path_is_program(const char *path);
/* Whether the file could be written, or made if there is none. If not, errno says why. */
bool path_is_writable(Arena *arena, const char *path);

#endif
