/* The folder that --out names. Files are drafted out of sight and renamed once all are whole, so a
 * failure leaves the last report as it was. A manifest lists the plots that are ours, and no other
 * plot is ever removed. */
#ifndef REPORTS_FOLDER_H
#define REPORTS_FOLDER_H

#include "common/base/error.h"

#include <stdio.h>

#define FOLDER_PLOTS "plots/"

typedef struct Folder Folder;

/* A file being written, through either member. The folder closes it. */
typedef struct {
    FILE *stream;
    const char *path;
} Draft;

/* Whether files of these names, and plots, could be written in `path`. It leaves no trace. */
bool folder_check(const char *path, const Words *names, Error *error);

/* Makes the folder if need be, and waits for any other writer to finish with it. */
Folder *folder_open(Arena *arena, const char *path, Error *error);
/* Whether a plot may take this name: nothing has it, but perhaps a plot of an earlier report. */
bool folder_is_free(const Folder *folder, const char *name);
/* `name` is a plain file name, perhaps after FOLDER_PLOTS. */
bool folder_draft(Folder *folder, const char *name, Draft *draft, Error *error);
/* Has a report of this name removed when the drafts are put in place, since none replaces it. */
void folder_retire(Folder *folder, const char *name);
/* Puts the drafts in place and removes our stale plots; or, unless `keep`, drops the drafts. */
bool folder_close(Folder *folder, bool keep, Error *error);

#endif
