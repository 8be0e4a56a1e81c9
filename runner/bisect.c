#include "runner/bisect.h"

#include "common/text.h"
#include "compare/compare.h"

bool bisect_judge(Arena *arena, const Review *review, const Runs *runs, Error *error)
{
    const Run *base = runs->items[0], *head = runs->items[1];
    const Comparison *comparison = compare_sides(arena, (Side){base->label, base},
                                                 (Side){head->label, head}, &review->rules, error);
    if (!comparison)
        return false;
    const size_t *tally = comparison->tally;
    size_t slower = tally[VERDICT_REGRESSED];
    size_t undecided = tally[VERDICT_INCONCLUSIVE] + tally[VERDICT_FAILED];
    if (slower)
        return error_set(error, EXIT_FOUND, "bad commit: %zu row%s regressed", slower,
                         plural(slower));
    if (undecided || !comparison->geomean_rows)
        return error_set(error, (ExitCode)BISECT_SKIP, "skipping this commit: %s",
                         undecided ? "not every row is decided" : "no row could be compared");
    return true;
}

void bisect_recode(Error *error, bool is_this_commits)
{
    if (error->code == EXIT_DONE || error->code == EXIT_INTERRUPTED)
        return;
    bool skips = is_this_commits && error->code != EXIT_ENVIRONMENT;
    error->code = (ExitCode)(skips ? BISECT_SKIP : BISECT_STOP);
}
