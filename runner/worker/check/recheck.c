#include "runner/worker/check/recheck.h"

#include "runner/worker/check/checking.h"
#include "runner/worker/check/fresh_inputs.h"
#include "runner/worker/check/skipped_work.h"
#include "runner/worker/check/storage.h"

/* In every type, ordinary numbers. */
enum { PLAIN_FILLER = 0x3c, OTHER_FILLER = 0x2b };
enum { CALLS_IN_A_ROW = 4 };

static bool has_overrun(const VariantRuns *variants)
{
    LIST_EACH (c, variants)
        if (case_ok(*c) && storage_has_damaged_guard(*c))
            return true;
    return false;
}

/* The variants share their buffers, so the rounds do not show whose overrun it was. */
static void check_calls_in_a_row(BenchCase *c)
{
    Device *device = c->worker->device;
    checking_call(c, BENCH_POISON);
    for (int call = 1; call < CALLS_IN_A_ROW && case_ok(c); call++) {
        if (c->reset)
            device->operations->submit(device, c->reset, c);
        case_queue_calls(c, 1, BENCH_SYNC_NONE);
    }
    device->operations->wait(device, BENCH_SYNC_DEVICE);
    case_settle(c);
    case_enter(c, STEP_CHECK);
    storage_check_guards(c);
    case_explain_failure(c, "in the timed calls");
}

/* A counter that a kernel forgets to reset spoils only its later calls. */
static double check_again(BenchCase *c)
{
    storage_forget_altered_inputs(c); /* a rival may have altered them in the rounds */
    double seconds = skipped_work_time_call(c);
    checking_judge(c, checking_outputs_recur(c));
    case_explain_failure(c, "right on its first call, but not later");
    return seconds;
}

static bool is_output(const Buffer *buffer)
{
    return buffer->role == BENCH_OUTPUT;
}

static bool writes_over(BenchCase *c, int filler)
{
    storage_fill(c, filler);
    uint64_t untouched = storage_checksum(c, is_output);
    checking_call(c, filler);
    return storage_checksum(c, is_output) != untouched;
}

/* Outputs may be left partly unwritten, and a check may count on the poison in the rest. All that
 * can then be asked is that the variant writes without poison if it does with it. */
static void check_without_poison(BenchCase *c)
{
    checking_call(c, PLAIN_FILLER);
    if (case_ok(c) && !checking_outputs_recur(c)) {
        bool writes = writes_over(c, BENCH_POISON);
        if (!checking_finds_poison(c)) {
            checking_call(c, PLAIN_FILLER);
            checking_judge(c, false);
        } else if (writes && !writes_over(c, PLAIN_FILLER) && !writes_over(c, OTHER_FILLER)) {
            case_enter(c, STEP_CHECK);
            bench_fail(c, "it writes nothing otherwise");
        }
    }
    case_explain_failure(c, "right only if its outputs are poisoned first");
}

void recheck_all(const VariantRuns *commons, const VariantRuns *variants)
{
    bool is_any_suspect = has_overrun(variants);
    Candidates candidates = {0};
    LIST_EACH (each, variants) {
        BenchCase *c = *each;
        if (case_ok(c) && is_any_suspect)
            storage_forget_inputs(c);
        double seconds = case_ok(c) ? check_again(c) : 0;
        if (case_ok(c) && is_any_suspect)
            check_calls_in_a_row(c);
        if (case_ok(c))
            check_without_poison(c);
        if (case_ok(c))
            LIST_PUSH(c->scratch->arena, &candidates, (Candidate){c, .checked_seconds = seconds});
    }
    fresh_inputs_check(commons, &candidates);
    LIST_EACH (candidate, &candidates)
        if (case_ok(candidate->c) && case_ok(candidate->c->common))
            skipped_work_check(candidate->c, candidate->checked_seconds);
}
