#include "runner/schedule/modules.h"

#include "common/cli/interrupt.h"
#include "common/cli/progress.h"
#include "runner/schedule/explain.h"

typedef struct {
    const Job *job;
    Ledger *ledger;
    Agenda agenda;
    Surveys surveys;
    Progress progress;
    Roster *roster;     /* whose turn it is */
    Supervisor *worker; /* NULL between a death and the next order */
    /* The last outcome is saved while the worker is busy with the next, so it never waits for a
     * disk. */
    Outcome unsaved;
    Arena *unsaved_arena;
} Campaign;

bool trials_list(Arena *arena, const Job *job, Words *names, Error *error)
{
    Agenda agenda = {.arena = arena, .shard = job->shard};
    bool ok = rosters_call(&agenda, job, error);
    *names = agenda.names;
    return ok;
}

static bool save(Campaign *campaign, Error *error)
{
    if (campaign->job->observe)
        progress_clear(&campaign->progress);
    LIST_EACH (entry, &campaign->unsaved.entries) {
        entry->result.position = agenda_position(&campaign->agenda, entry->result.name);
        if (campaign->job->explains)
            surveys_attach(&campaign->surveys, campaign->unsaved_arena, campaign->roster->team,
                           entry);
    }
    bool ok =
        ledger_add_outcome(campaign->ledger, campaign->roster->team, &campaign->unsaved, error);
    campaign->unsaved = (Outcome){0};
    arena_free(campaign->unsaved_arena);
    campaign->unsaved_arena = NULL;
    return ok;
}

static bool start_worker(Campaign *campaign, Error *error)
{
    Arena *scratch = arena_new();
    Properties environment;
    campaign->worker =
        roster_start_worker(scratch, campaign->job, campaign->roster, &environment, error);
    bool ok = campaign->worker &&
              ledger_add_launch(campaign->ledger, campaign->roster->team, &environment, error);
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
    EntrySet blamed = roster_bury(campaign->roster, order, death);
    const Entries *trial = &campaign->roster->catalog.trials.items[order->trial];
    campaign->unsaved = (Outcome){0};
    for (size_t i = 0; i < trial->count; i++) {
        Entry entry = trial->items[i];
        entry.result.status = STATUS_FAILED;
        entry.result.reason = death.reason;
        if (blamed >> i & 1)
            LIST_PUSH(campaign->unsaved_arena, &campaign->unsaved.entries, entry);
    }
}

static bool measure_trial(Campaign *campaign, size_t index, size_t launch, Error *error)
{
    const Roster *roster = campaign->roster;
    const Entries *trial = &roster->catalog.trials.items[index];
    const char *name = trial->items[0].result.name;
    Order order = {.trial = index,
                   .shuffle_seed = (roster->request.seed ^ hash_text(name)) +
                                   roster->topics[index]->launches_done + launch};
    while ((order.entries = roster_living(roster, index))) {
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

static bool measure_launch(Campaign *campaign, size_t launch, Error *error)
{
    const Roster *roster = campaign->roster;
    bool ok = true;
    for (size_t trial = 0; ok && trial < roster->catalog.trials.count; trial++)
        if (launch < roster_launches_left(roster, campaign->job, trial))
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
            steps += roster_launches_left(roster, job, trial);
    return steps;
}

static bool measure_all(Campaign *campaign, Error *error)
{
    const Job *job = campaign->job;
    Roster *rosters = rosters_call(&campaign->agenda, job, error);
    if (!rosters || !ledger_open(campaign->ledger, campaign->agenda.cases, error))
        return false;
    for (Roster *roster = rosters; roster < rosters + job->teams.count; roster++)
        for (size_t trial = 0; trial < roster->catalog.trials.count; trial++)
            recall_trial(campaign->ledger, roster, trial);
    for (size_t i = 0; job->explains && i < job->teams.count; i++)
        if (!surveys_take(&campaign->surveys, job, &rosters[i], error))
            return false;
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
    Campaign campaign = {.job = job,
                         .ledger = ledger,
                         .agenda = {.arena = arena, .shard = job->shard},
                         .surveys = {.arena = arena}};
    bool ok = measure_all(&campaign, error);
    progress_clear(&campaign.progress);
    arena_free(arena);
    return ok;
}
