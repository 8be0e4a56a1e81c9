#include "runner/git.h"

#include "common/process.h"

#include <string.h>

Revision git_revision(Arena *arena, const char *folder)
{
    static const char COMMIT_LINE[] = "# branch.oid ";
    const char *argv[] = {"git",      "-C",
                          folder,     "--no-optional-locks",
                          "status",   "--porcelain=v2",
                          "--branch", "--untracked-files=no",
                          NULL};
    Captured git;
    Revision revision = {0};
    if (!process_capture(arena, (Command){.argv = argv}, "", &git, &(Error){0}) || git.status != 0)
        return revision;
    Words lines = words_split(arena, git.output.bytes, '\n');
    LIST_EACH (line, &lines) {
        if (text_starts_with(*line, COMMIT_LINE) && !strchr(*line, '('))
            revision.commit = *line + strlen(COMMIT_LINE);
        revision.dirty |= **line && **line != '#';
    }
    return revision;
}
