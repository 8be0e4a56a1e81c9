#include "runner/worker/check/recheck.h"

#include "runner/worker/check/buffer_match.h"
#include "runner/worker/check/buffers.h"
#include "runner/worker/check/checking.h"
#include "runner/worker/check/exchange.h"
#include "runner/worker/check/skipped_work.h"
#include "runner/worker/check/storage.h"

/* In every type, an ordinary number. */
enum { PLAIN_FILLER = 0x3c };

/* A variant that has passed every check so far. */
typedef struct {
    BenchCase *c;
    double checked_seconds; /* of its last call with poison */
    uint64_t checksum;      /* of its outputs on the fresh inputs */
} Candidate;
typedef LIST(Candidate) Candidates;

static void explain_failure(BenchCase *c, const char *circumstance)
{
    if (!case_ok(c))
        c->result.reason =
            arena_format(c->scratch->arena, "%s: %s", circumstance, c->result.reason);
}

static void forgive(BenchCase *c)
{
    c->result.status = STATUS_OK;
    c->result.reason = NULL;
}

/* A counter that a kernel forgets to reset spoils only its later calls. */
static double check_again(BenchCase *c)
{
    storage_forget_altered_inputs(c); /* a rival may have altered them in the rounds */
    double seconds = skipped_work_time_call(c);
    checking_judge(c, checking_outputs_recur(c));
    explain_failure(c, "right on its first call, but not later");
    return seconds;
}

/* Outputs may be left partly unwritten, and a check may count on the poison in the rest. */
static void check_without_poison(BenchCase *c)
{
    checking_call(c, PLAIN_FILLER);
    if (case_ok(c) && !checking_outputs_recur(c)) {
        checking_call(c, BENCH_POISON);
        if (checking_finds_poison(c))
            return;
        checking_call(c, PLAIN_FILLER);
        checking_judge(c, false);
    }
    explain_failure(c, "right only if its outputs are poisoned first");
}

/* Random numbers differ for sure, but an inputs step may make the same ones whatever the seed. */
static Digest describe_inputs(const BenchCase *common)
{
    Digest digest = {0};
    LIST_EACH (each, &common->buffers) {
        const Buffer *buffer = *each;
        if (buffer->is_custom && buffer->initial)
            digest_add(&digest, buffer->initial, buffer->bytes);
        else if (buffer->initial)
            digest_add(&digest, &common->draw.number, sizeof common->draw.number);
    }
    return digest;
}

static bool has_inputs(const BenchCase *common)
{
    return !digest_equal(describe_inputs(common), (Digest){0});
}

/* Gives whether any build's inputs are now different. */
static bool draw_fresh_inputs(const VariantRuns *commons)
{
    bool are_fresh = false;
    LIST_EACH (each, commons) {
        BenchCase *common = *each;
        if (!common->entries || !case_ok(common))
            continue;
        Digest old = describe_inputs(common);
        if (!digest_equal(old, (Digest){0}))
            buffers_draw(common, 1);
        are_fresh |= !digest_equal(old, describe_inputs(common));
    }
    for (size_t i = 0; are_fresh && i < commons->count; i++) {
        BenchCase *common = commons->items[i];
        if (common->entries && case_ok(common)) {
            buffers_compute_reference(common);
            buffers_match(common, commons->items[0]);
        }
    }
    return are_fresh;
}

/* Its set_up has seen an input: on the device, or through what the inputs step has kept. */
static bool may_prepare_inputs(const BenchCase *c)
{
    return c->variant->set_up && (c->observed.set_up_inputs.count || c->point->bench->inputs);
}

static bool is_judged_alone(const BenchCase *c)
{
    return c->point->bench->reference || c->point->bench->check;
}

static void set_up_anew(BenchCase *c)
{
    case_call(c, STEP_TEAR_DOWN, c->variant->tear_down);
    c->state = NULL;
    storage_upload(c);
    case_call(c, STEP_SET_UP, c->variant->set_up);
}

static void note_prepared_inputs(BenchCase *c)
{
    Arena *arena = c->scratch->arena;
    Words names = c->observed.set_up_inputs;
    for (size_t i = 0; !c->observed.set_up_inputs.count && i < c->buffers.count; i++)
        if (buffer_is_read(c->buffers.items[i]))
            LIST_PUSH(arena, &names, c->buffers.items[i]->name);
    case_note(c, (Note){NOTE_PREPARES_INPUT, .name = words_join(arena, &names, " or ")});
}

/* Gives whether all passed. A variant that is yet to be set up anew must not set the standard for
 * another process, which could not ask for a second opinion. */
static bool judge_with_old_set_up(const Candidates *candidates)
{
    bool have_all_passed = true;
    LIST_EACH (candidate, candidates) {
        BenchCase *c = candidate->c;
        bool is_stale = may_prepare_inputs(c);
        case_attempt(c, is_stale ? ATTEMPT_FRESH_INPUTS : ATTEMPT_NONE);
        candidate->checked_seconds = skipped_work_time_call(c);
        candidate->checksum = storage_checksum(c, buffer_is_written);
        if (is_stale && c->worker->request->exchange.is_giver && !is_judged_alone(c))
            bench_fail(c, "it is yet to be set up anew");
        checking_judge(c, false);
        case_attempt(c, ATTEMPT_NONE);
        have_all_passed &= case_ok(c);
    }
    return have_all_passed;
}

/* Where variants are held against each other, either of two that disagree may be the stale one. */
static void judge_with_new_set_up(const Candidates *candidates)
{
    LIST_EACH (candidate, candidates) {
        BenchCase *c = candidate->c;
        bool is_stale = may_prepare_inputs(c) && (!case_ok(c) || !is_judged_alone(c));
        forgive(c);
        if (is_stale) {
            set_up_anew(c);
            if (case_ok(c))
                checking_call(c, BENCH_POISON); /* it may load a kernel, and so cannot be timed */
        }
        if (case_ok(c))
            candidate->checked_seconds = skipped_work_time_call(c);
        uint64_t checksum = storage_checksum(c, buffer_is_written);
        if (is_stale && checksum != candidate->checksum)
            note_prepared_inputs(c);
        candidate->checksum = checksum;
        checking_judge(c, false);
    }
}

static void forget_baselines(const Candidates *candidates)
{
    LIST_EACH (candidate, candidates)
        checking_forget_baselines(candidate->c);
}

static bool has_new_outputs(const Candidate *candidate)
{
    return candidate->checksum != candidate->c->observed.right_checksum;
}

/* A reference or check may know the answer for the timed inputs only. It knows better if any
 * variant, here or in the first side's process, has passed with another answer. */
static bool is_judge_sound(const Candidates *candidates)
{
    BenchCase *first = candidates->items[0].c;
    bool is_sound = false;
    LIST_EACH (candidate, candidates)
        is_sound |= case_ok(candidate->c) && has_new_outputs(candidate);
    if (is_sound)
        exchange_give_bytes(first, TOPIC_FRESH_INPUTS, &is_sound, sizeof is_sound);
    return is_sound || exchange_take_bytes(first, TOPIC_FRESH_INPUTS, &is_sound, sizeof is_sound);
}

static void check_fresh_inputs(const Candidates *candidates)
{
    bool may_any_prepare = false;
    LIST_EACH (candidate, candidates)
        may_any_prepare |= may_prepare_inputs(candidate->c);
    forget_baselines(candidates);
    if (!judge_with_old_set_up(candidates) && may_any_prepare) {
        forget_baselines(candidates);
        judge_with_new_set_up(candidates);
    }
    bool is_sound = is_judge_sound(candidates);
    LIST_EACH (candidate, candidates) {
        BenchCase *c = candidate->c;
        bool is_in_doubt = !is_sound && is_judged_alone(c) && has_new_outputs(candidate);
        if (c->result.status == STATUS_SKIPPED || (!case_ok(c) && is_in_doubt)) {
            forgive(c);
            case_note(c, (Note){.kind = NOTE_NO_FRESH_INPUTS});
        }
        explain_failure(c, has_new_outputs(candidate)
                               ? "right on the timed inputs, but not on new ones"
                               : "its outputs stay the same when its inputs change");
    }
}

/* Leaves out those whose build could make no other inputs. */
static void drop_unprovided(Candidates *candidates)
{
    size_t kept = 0;
    LIST_EACH (candidate, candidates) {
        if (case_ok(candidate->c->common))
            candidates->items[kept++] = *candidate;
        else
            case_note(candidate->c, (Note){.kind = NOTE_NO_FRESH_INPUTS});
    }
    candidates->count = kept;
}

void recheck_all(const VariantRuns *commons, const VariantRuns *variants)
{
    Candidates candidates = {0};
    LIST_EACH (each, variants) {
        BenchCase *c = *each;
        double seconds = case_ok(c) ? check_again(c) : 0;
        if (case_ok(c))
            check_without_poison(c);
        if (case_ok(c))
            LIST_PUSH(c->scratch->arena, &candidates, (Candidate){c, seconds, 0});
    }
    if (!candidates.count)
        return;

    BenchCase *first = candidates.items[0].c;
    bool may_draw = case_attempt(first, ATTEMPT_FRESH_INPUTS);
    bool are_fresh = may_draw && draw_fresh_inputs(commons);
    case_attempt(first, ATTEMPT_NONE);
    drop_unprovided(&candidates);
    if (are_fresh && candidates.count)
        check_fresh_inputs(&candidates);
    LIST_EACH (candidate, &candidates) {
        if (!may_draw && has_inputs(candidate->c->common))
            case_note(candidate->c, (Note){.kind = NOTE_NO_FRESH_INPUTS});
        if (case_ok(candidate->c) && case_ok(candidate->c->common))
            skipped_work_check(candidate->c, candidate->checked_seconds);
    }
}
