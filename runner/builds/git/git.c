#include "runner/builds/git/git.h"

#include "common/system/process.h"

#include <string.h>

Words git_variables(Arena *arena)
{
    return words_split(arena, "GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_PREFIX",
                       ' ');
}

Text git_run(Arena *arena, const char *folder, const char *index, const char *const *arguments,
             Error *error)
{
    /* A split index, or a file monitor, would write into the repository. */
    Words argv = words_split(
        arena, "git --no-optional-locks -c core.splitIndex=false -c core.fsmonitor=", ' ');
    for (; *arguments; arguments++)
        LIST_PUSH(arena, &argv, *arguments);
    LIST_PUSH(arena, &argv, NULL);
    Command command = {.argv = argv.items, .folder = folder, .environment = git_variables(arena)};
    /* These would outrank the settings with which a checkout's repository is made. */
    LIST_PUSH(arena, &command.environment, "GIT_DEFAULT_HASH");
    LIST_PUSH(arena, &command.environment, "GIT_DEFAULT_REF_FORMAT");
    if (index)
        LIST_PUSH(arena, &command.environment, arena_format(arena, "GIT_INDEX_FILE=%s", index));

    Captured git;
    if (!process_capture(arena, command, "", &git, error))
        return (Text){0};
    if (git.status != 0) {
        error_input(error, "git: %s",
                    git.errors.length ? text_trim(git.errors.bytes)
                                      : process_ending(arena, git.status));
        return (Text){0};
    }
    if (git.output.length && git.output.bytes[git.output.length - 1] == '\n')
        git.output.bytes[--git.output.length] = '\0';
    return git.output;
}

Words git_records(Text output)
{
    Words records = {0};
    for (size_t at = 0; at < output.length; at += strlen(output.bytes + at) + 1)
        LIST_PUSH(output.arena, &records, output.bytes + at);
    return records;
}

Revision git_revision(Arena *arena, const char *folder)
{
    static const char COMMIT_LINE[] = "# branch.oid ";
    Words lines = git_records(GIT(arena, folder, NULL, &(Error){0}, "status", "--porcelain=v2",
                                  "-z", "--branch", "--untracked-files=no"));
    Revision revision = {0};
    LIST_EACH (line, &lines) {
        if (text_starts_with(*line, COMMIT_LINE) && !strchr(*line, '('))
            revision.commit = *line + strlen(COMMIT_LINE);
        revision.dirty |= **line != '#';
    }
    return revision;
}
