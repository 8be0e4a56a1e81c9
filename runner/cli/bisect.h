/* --bisect: bench-run's outcome in the exit codes that `git bisect run` understands. */
#ifndef RUNNER_CLI_BISECT_H
#define RUNNER_CLI_BISECT_H

#include "compare/cli/review.h"
#include "runner/cli/sides.h"

/* git takes 1 to 127 as "bad", but for 125, and stops at anything higher. */
enum { BISECT_SKIP = 125, BISECT_STOP = 128 };

/* Loads each build by itself, so that a fault shows whose it is. The second is marked as failed if
 * it cannot be loaded, or has none of the first one's cases. */
bool bisect_try_builds(Arena *arena, const Settings *settings, const Choice *choice, Error *error);

/* Fails with EXIT_FOUND if a row is slower, else with BISECT_SKIP if one is undecided. */
bool bisect_judge(Arena *arena, const Review *review, const Runs *runs, Error *error);

/* Recodes any other error, which git would otherwise take for a slow commit. One that is this
 * commit's alone skips the commit; any other would come at every commit, and so stops the search.
 */
void bisect_recode(Error *error, bool is_this_commits);

#endif
