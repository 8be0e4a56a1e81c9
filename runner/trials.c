#include "runner/trials.h"

#include "runner/agenda.h"
#include "runner/interrupt.h"
#include "runner/progress.h"
#include "runner/supervisor.h"

/* What is known of one team, across its launches. */
typedef struct {
    const Team *team;
    Request request;
    Catalog catalog;
    Topic **topics; /* by trial */
    EntrySet *dead; /* by trial: those that took a worker down are not tried again */
} Roster;

typedef struct {
    const Job *job;
    Ledger *ledger;
    Agenda agenda;
    Progress progress;
    Roster *roster;     /* whose turn it is */
    Supervisor *worker; /* NULL between a death and the next order */
    /* The last outcome is saved while the worker is busy with the next, so it never waits for a
     * disk. */
    Outcome unsaved;
    Arena *unsaved_arena;
} Campaign;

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
static Roster *call_rosters(Agenda *agenda, const Job *job, Error *error)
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

bool trials_list(Arena *arena, const Job *job, Words *names, Error *error)
{
    Agenda agenda = {.arena = arena, .shard = job->shard};
    bool ok = call_rosters(&agenda, job, error);
    *names = agenda.names;
    return ok;
}

static bool save(Campaign *campaign, Error *error)
{
    if (campaign->job->observe)
        progress_clear(&campaign->progress);
    LIST_EACH (entry, &campaign->unsaved.entries)
        entry->result.position = agenda_position(&campaign->agenda, entry->result.name);
    bool ok =
        ledger_add_outcome(campaign->ledger, campaign->roster->team, &campaign->unsaved, error);
    campaign->unsaved = (Outcome){0};
    arena_free(campaign->unsaved_arena);
    campaign->unsaved_arena = NULL;
    return ok;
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

static bool start_worker(Campaign *campaign, Error *error)
{
    const Team *team = campaign->roster->team;
    Arena *scratch = arena_new();
    Catalog catalog = {0};
    Properties environment;
    campaign->worker = supervisor_start(scratch, &campaign->roster->request, team,
                                        campaign->job->timeout_seconds, &catalog, error);
    bool ok = campaign->worker &&
              (same_trials(&catalog, &campaign->roster->catalog) ||
               error_input(error, "the modules' cases changed while they were being measured")) &&
              supervisor_await_ready(campaign->worker, scratch, &environment, error) &&
              ledger_add_launch(campaign->ledger, team, &environment, error);
    arena_free(scratch);
    return ok;
}

static bool stop_worker(Campaign *campaign, Error *error)
{
    bool ok = save(campaign, error);
    supervisor_stop(campaign->worker);
    campaign->worker = NULL;
    return ok;
}

/* Fails the entries whose code was running. */
static void blame(Campaign *campaign, const Order *order, Death death)
{
    EntrySet suspects = death.suspects & order->entries;
    EntrySet blamed = suspects ? suspects : order->entries;
    const Entries *trial = &campaign->roster->catalog.trials.items[order->trial];
    campaign->unsaved = (Outcome){0};
    for (size_t i = 0; i < trial->count; i++) {
        Entry entry = trial->items[i];
        entry.result.status = STATUS_FAILED;
        entry.result.reason = death.reason;
        if (blamed >> i & 1)
            LIST_PUSH(campaign->unsaved_arena, &campaign->unsaved.entries, entry);
    }
    campaign->roster->dead[order->trial] |= blamed;
}

static bool measure_trial(Campaign *campaign, size_t index, size_t launch, Error *error)
{
    const Roster *roster = campaign->roster;
    const Entries *trial = &roster->catalog.trials.items[index];
    const char *name = trial->items[0].result.name;
    Order order = {.trial = index,
                   .shuffle_seed = (roster->request.seed ^ hash_text(name)) +
                                   roster->topics[index]->launches_done + launch};
    EntrySet all = ~(EntrySet)0 >> (MOST_ENTRIES - trial->count);
    while ((order.entries = all & ~roster->dead[index])) {
        if (interrupt_pending(error) || (!campaign->worker && !start_worker(campaign, error)))
            return false;
        supervisor_order(campaign->worker, &order);
        if (!save(campaign, error))
            return false;
        progress_show(&campaign->progress, name);

        Death death;
        Outcome outcome = {0};
        campaign->unsaved_arena = arena_new();
        if (!supervisor_await_outcome(campaign->worker, campaign->unsaved_arena, &outcome, &death,
                                      error))
            return false;
        campaign->unsaved = outcome;
        if (!death.reason)
            break;
        blame(campaign, &order, death);
        if (!stop_worker(campaign, error))
            return false;
    }
    campaign->progress.done++;
    return true;
}

/* The teams start again together, even where one was ahead: a later team's output is checked
 * against what the first leaves for it, and that went with the interrupted process. */
static size_t launches_left(const Job *job, const Topic *topic)
{
    bool lacks_some = topic->is_ours && topic->launches_done < job->launches;
    return lacks_some ? job->launches - topic->launches_done : 0;
}

static bool measure_launch(Campaign *campaign, size_t launch, Error *error)
{
    const Roster *roster = campaign->roster;
    bool ok = true;
    for (size_t trial = 0; ok && trial < roster->catalog.trials.count; trial++)
        if (launch < launches_left(campaign->job, roster->topics[trial]))
            ok = measure_trial(campaign, trial, launch, error);
    return stop_worker(campaign, error) && ok;
}

/* Takes up a trial where an interruption left it, which as a rule is at its start. */
static void recall_trial(Ledger *ledger, Roster *roster, size_t index)
{
    const Entries *trial = &roster->catalog.trials.items[index];
    Topic *topic = roster->topics[index];
    for (size_t i = 0; topic->is_ours && i < trial->count; i++) {
        const Entry *entry = &trial->items[i];
        Tally tally =
            ledger_recall(ledger, roster->team->runs.items[entry->side], entry->result.name);
        if (tally.status == STATUS_FAILED)
            roster->dead[index] |= (EntrySet)1 << i;
        else if (tally.launches < topic->launches_done)
            topic->launches_done = tally.launches;
    }
}

static size_t count_steps(const Job *job, const Roster *rosters)
{
    size_t steps = 0;
    for (const Roster *roster = rosters; roster < rosters + job->teams.count; roster++)
        for (size_t trial = 0; trial < roster->catalog.trials.count; trial++)
            steps += launches_left(job, roster->topics[trial]);
    return steps;
}

static bool measure_all(Campaign *campaign, Error *error)
{
    const Job *job = campaign->job;
    Roster *rosters = call_rosters(&campaign->agenda, job, error);
    if (!rosters || !ledger_open(campaign->ledger, campaign->agenda.cases, error))
        return false;
    for (Roster *roster = rosters; roster < rosters + job->teams.count; roster++)
        for (size_t trial = 0; trial < roster->catalog.trials.count; trial++)
            recall_trial(campaign->ledger, roster, trial);
    campaign->progress = progress_start(count_steps(job, rosters));
    for (size_t launch = 0; launch < job->launches; launch++) {
        for (size_t turn = 0; turn < job->teams.count; turn++) {
            campaign->roster = &rosters[job_team_at(job, launch, turn)];
            if (!measure_launch(campaign, launch, error))
                return false;
        }
    }
    return true;
}

bool trials_measure(const Job *job, Ledger *ledger, Error *error)
{
    Arena *arena = arena_new();
    Campaign campaign = {
        .job = job, .ledger = ledger, .agenda = {.arena = arena, .shard = job->shard}};
    bool ok = measure_all(&campaign, error);
    progress_clear(&campaign.progress);
    arena_free(arena);
    return ok;
}
