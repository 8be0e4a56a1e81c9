#include "runner/schedule/explain.h"

#include "common/cli/interrupt.h"
#include "common/cli/progress.h"

typedef struct {
    Surveys *surveys;
    const Job *job;
    Roster roster;
    Supervisor *worker;
} Pass;

/* A label holds no ':'. */
static const char *key_of(Arena *arena, const Team *team, const Entry *entry)
{
    return arena_format(arena, "%s:%s", team->runs.items[entry->side]->label, entry->result.name);
}

static bool survey_trial(Pass *pass, size_t trial, Error *error)
{
    Arena *arena = pass->surveys->arena;
    Order order = {.trial = trial};
    Outcome outcome = {0};
    while ((order.entries = roster_living(&pass->roster, trial))) {
        if (!pass->worker && !interrupt_pending(error))
            pass->worker =
                roster_start_worker(arena, pass->job, &pass->roster, &(Properties){0}, error);
        if (!pass->worker)
            return false;
        supervisor_order(pass->worker, &order);
        Death death;
        if (!supervisor_await_outcome(pass->worker, arena, &outcome, &death, error))
            return false;
        if (!death.reason)
            break;
        outcome = (Outcome){0};
        roster_bury(&pass->roster, &order, death);
        supervisor_stop(pass->worker);
        pass->worker = NULL;
    }
    LIST_EACH (entry, &outcome.entries)
        map_put(arena, &pass->surveys->results, key_of(arena, pass->roster.team, entry),
                &entry->result);
    return !interrupt_pending(error);
}

bool surveys_take(Surveys *surveys, const Job *job, const Roster *roster, Error *error)
{
    size_t trials = roster->catalog.trials.count;
    Pass pass = {surveys, job, *roster, NULL};
    pass.roster.request.goal = GOAL_EXPLAIN;
    pass.roster.request.exchange = (Exchange){0};
    pass.roster.dead = arena_array(surveys->arena, trials, sizeof(EntrySet));
    Progress progress = progress_start(trials);
    bool ok = true;
    for (; ok && progress.done < trials; progress.done++) {
        progress_show(&progress, "listing the kernels");
        if (roster_launches_left(roster, job, progress.done))
            ok = survey_trial(&pass, progress.done, error);
    }
    progress_clear(&progress);
    supervisor_stop(pass.worker);
    return ok;
}

/* A variant that searches for its algorithm may find another one in another process. */
static const char *find_disagreement(const Case *timed, const Case *surveyed)
{
    LIST_EACH (attribute, &surveyed->attributes) {
        const char *value = properties_get(&timed->attributes, attribute->key);
        if (value && !text_equal(value, attribute->value))
            return attribute->key;
    }
    return NULL;
}

void surveys_attach(const Surveys *surveys, Arena *arena, const Team *team, Entry *entry)
{
    Case *timed = &entry->result;
    const Case *surveyed = map_get(&surveys->results, key_of(arena, team, entry));
    if (timed->status != STATUS_OK)
        return;
    if (!surveyed || surveyed->status != STATUS_OK) {
        words_add_once(arena, &timed->notes,
                       arena_format(arena, "not explained: in the untimed pass, %s",
                                    surveyed ? surveyed->reason : "it crashed or hung"));
        return;
    }
    const char *key = find_disagreement(timed, surveyed);
    if (key)
        words_add_once(
            arena, &timed->notes,
            arena_format(arena, "not explained: its %s was another in the untimed pass", key));
    else
        properties_set_all(arena, &timed->attributes, &surveyed->attributes);
}
