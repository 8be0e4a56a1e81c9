/* The user's own note of each command that has begun to store results and has not finished, under
 * $XDG_STATE_HOME/bench-compare, or ~/.local/state.
 *
 * A bare --resume runs what it finds here, and never the command that the database holds: a
 * database may be anyone's, and a command can name any program. */
#ifndef RUNNER_SCHEDULE_RESUME_FILE_H
#define RUNNER_SCHEDULE_RESUME_FILE_H

#include "common/base/memory.h"

/* Each is about one shard of one job, as begun from the present folder. */

/* Does nothing where it cannot write: the command can still be repeated by hand. */
void resume_file_write(Arena *arena, const char *job, size_t shard, const char *command);
/* The command, or NULL. */
const char *resume_file_read(Arena *arena, const char *job, size_t shard);
void resume_file_remove(Arena *arena, const char *job, size_t shard);

#endif
