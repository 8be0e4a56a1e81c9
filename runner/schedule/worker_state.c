#include "runner/schedule/worker_state.h"

static bool fetch_catalog(Arena *arena, const Job *job, Roster *roster, Error *error)
{
    Request request = roster->request;
    request.goal = GOAL_LIST;
    Supervisor *worker = supervisor_start(arena, &request, roster->team, job->timeout_seconds,
                                          &roster->catalog, error);
    supervisor_stop(worker);
    roster->dead = arena_array(arena, roster->catalog.trials.count, sizeof(EntrySet));
    return worker;
}

/* Every team is asked for its cases first, so that a mistake is found before any time is spent. An
 * axis, variant or option that only some teams have is no mistake, just as it is none when paired.
 */
Roster *rosters_call(Agenda *agenda, const Job *job, Error *error)
{
    Arena *arena = agenda->arena;
    Roster *rosters = arena_array(arena, job->teams.count, sizeof *rosters);
    Error refusal = {0};
    size_t refusals = 0;
    for (size_t i = 0; i < job->teams.count; i++) {
        rosters[i] = (Roster){&job->teams.items[i], .request = job->teams.items[i].request};
        rosters[i].request.is_lenient = !fetch_catalog(arena, job, &rosters[i], &refusal);
        refusals += rosters[i].request.is_lenient;
    }
    if (refusals == job->teams.count) {
        error_set(error, refusal.code, "%s", refusal.message);
        return NULL;
    }
    for (size_t i = 0; i < job->teams.count; i++) {
        if (rosters[i].request.is_lenient && !fetch_catalog(arena, job, &rosters[i], error))
            return NULL;
        rosters[i].topics = agenda_add(agenda, &rosters[i].catalog);
    }
    return rosters;
}

/* Orders go by position, so every worker of a team must see the same trials. */
static bool same_trials(const Catalog *a, const Catalog *b)
{
    for (size_t i = 0; a->trials.count == b->trials.count && i < a->trials.count; i++) {
        const Entries *x = &a->trials.items[i], *y = &b->trials.items[i];
        if (x->count != y->count || !text_equal(x->items[0].result.name, y->items[0].result.name))
            return false;
    }
    return a->trials.count == b->trials.count;
}

Supervisor *roster_start_worker(Arena *arena, const Job *job, const Roster *roster,
                                Properties *environment, Error *error)
{
    Catalog catalog = {0};
    Supervisor *worker = supervisor_start(arena, &roster->request, roster->team,
                                          job->timeout_seconds, &catalog, error);
    if (worker && !same_trials(&catalog, &roster->catalog))
        error_input(error, "the modules' cases changed while they were being measured");
    else if (worker && supervisor_await_ready(worker, arena, environment, error))
        return worker;
    supervisor_stop(worker);
    return NULL;
}

EntrySet roster_living(const Roster *roster, size_t trial)
{
    size_t count = roster->catalog.trials.items[trial].count;
    return ~(EntrySet)0 >> (MOST_ENTRIES - count) & ~roster->dead[trial];
}

EntrySet roster_bury(Roster *roster, const Order *order, Death death)
{
    EntrySet suspects = death.suspects & order->entries;
    EntrySet blamed = suspects ? suspects : order->entries;
    roster->dead[order->trial] |= blamed;
    return blamed;
}

/* The teams start again together, even where one was ahead: a later team's output is checked
 * against what the first leaves for it, and that went with the interrupted process. */
size_t roster_launches_left(const Roster *roster, const Job *job, size_t trial)
{
    const Topic *topic = roster->topics[trial];
    bool lacks_some = topic->is_ours && topic->launches_done < job->launches;
    return lacks_some ? job->launches - topic->launches_done : 0;
}
