#include "runner/worker/check/checking.h"

#include "runner/devices/host/host_memory.h"
#include "runner/worker/check/exchange.h"
#include "runner/worker/check/outputs.h"
#include "runner/worker/check/returns.h"
#include "runner/worker/check/storage.h"
#include "runner/worker/elements/bulk.h"

#include <string.h>

/* Variants of one build are not compared if it has a check or a reference, since right outputs may
 * differ, in their order for example. A later build is always compared with the first, because the
 * change may have broken its reference too. */
bool checking_compares(const BenchCase *earlier, const BenchCase *later)
{
    const Bench *bench = later->point->bench;
    return earlier->common == later->common ? !bench->check && !bench->reference
                                            : later->common->match.is_comparable;
}

static void check_input(BenchCase *c, const Buffer *buffer)
{
    size_t altered = storage_find_alteration(c, buffer);
    if (altered < buffer->count)
        bench_fail(c, "it altered the input %s[%zu]", buffer->name, altered);
}

/* Gives whether the comparison shows anything: two outputs that nobody wrote agree too. */
static bool compare_with_rival(BenchCase *c, const Buffer *buffer, const void *output,
                               const BenchCase *author)
{
    bool is_own_build = author && author->common == c->common;
    bool is_on_device = author && case_functions(c);
    const char *first =
        c->worker->request->sides == SIDES_BUILDS ? "the first build" : "the first side";
    output_compare(c, buffer,
                   (Standard){output, is_own_build ? author->variant->name : first,
                              .is_other_build = !is_own_build, .is_inexact = buffer->expected,
                              .gives_error = !buffer->expected && !c->observed.has_passed,
                              .is_on_device = is_on_device});
    return is_on_device || !bytes_are_poison(output, buffer->bytes);
}

static void check_output(BenchCase *c, const Buffer *buffer)
{
    if (buffer->expected) {
        output_compare(c, buffer,
                       (Standard){buffer->expected, "the reference",
                                  .gives_error = !c->observed.has_passed,
                                  .is_on_device = case_functions(c)});
        c->is_checked = true;
    }
    BenchCase *author = buffer->storage->baseline_author;
    bool has_baseline = author && checking_compares(author, c);
    if (has_baseline && compare_with_rival(c, buffer, buffer->storage->baseline, author) &&
        author->variant != c->variant)
        author->is_checked = c->is_checked = true;
    if (has_baseline)
        author->result.error.is_known = true;

    void *given = c->common->match.is_comparable ? exchange_take(c, buffer) : NULL;
    c->is_checked |= given && compare_with_rival(c, buffer, given, NULL);
    host_memory_free(given, buffer->bytes);

    if (!buffer->expected && !has_baseline && !given && !c->point->bench->check)
        output_compare(c, buffer, (Standard){.is_on_device = case_functions(c)});
}

static void save_baselines(BenchCase *c)
{
    Device *device = c->worker->device;
    LIST_EACH (buffer, &c->buffers) {
        Storage *storage = (*buffer)->storage;
        if (!buffer_is_written(*buffer) || storage->baseline)
            continue;
        storage->baseline = buffer_new_copy(c, *buffer);
        storage->baseline_author = c;
        if (!case_functions(c)) /* or the copy would fault its pages in, one by one */
            bulk_set(storage->baseline, 0, (*buffer)->bytes);
        device->operations->copy(device, storage->baseline, storage->memory, (*buffer)->bytes);
    }
    device->operations->wait(device, BENCH_SYNC_STREAM);
}

static void forget_baselines(const BenchCase *c, const Buffers *buffers)
{
    LIST_EACH (buffer, buffers) {
        Storage *storage = (*buffer)->storage;
        buffer_free_copy(c, *buffer, storage->baseline);
        storage->baseline = NULL;
        storage->baseline_author = NULL;
    }
}

void checking_forget_baselines(const BenchCase *c)
{
    forget_baselines(c, &c->buffers);
    forget_baselines(c, &c->common->returned);
    c->common->standard = (ResultStandard){0};
}

static void share_outputs(BenchCase *c)
{
    returns_share_description(c);
    if (c->observed.is_baseline)
        save_baselines(c);
    LIST_EACH (buffer, &c->buffers)
        if (buffer_is_written(*buffer) && !c->point->bench->check && exchange_give(c, *buffer))
            c->is_checked = c->result.error.is_known = true;
}

void checking_judge(BenchCase *c, bool are_outputs_right)
{
    const Bench *bench = c->point->bench;
    if (!case_ok(c)) { /* it stopped halfway, and may have altered its inputs */
        storage_forget_inputs(c);
        return;
    }
    case_enter(c, STEP_CHECK);
    storage_check_guards(c);
    LIST_EACH (buffer, &c->buffers)
        if ((*buffer)->role == BENCH_INPUT)
            check_input(c, *buffer);
    returns_check_description(c);
    LIST_EACH (buffer, &c->buffers)
        if (buffer_is_written(*buffer) && case_ok(c) && !are_outputs_right)
            check_output(c, *buffer);
    if (bench->check && case_ok(c)) {
        case_call(c, STEP_CHECK, bench->check);
        c->is_checked = true;
    }
    if (case_ok(c))
        share_outputs(c);
    case_settle(c);
}

void checking_call(BenchCase *c, int filler)
{
    case_enter(c, STEP_RUN);
    storage_upload(c);
    storage_fill(c, filler);
    returns_fill_free_memory(c, filler);
    case_run(c);
    returns_collect(c);
}

void checking_first(BenchCase *c)
{
    if (case_ok(c))
        checking_call(c, BENCH_POISON);
    checking_judge(c, false);
    c->observed.has_passed = case_ok(c);
    if (case_ok(c) && case_is_timed(c))
        c->observed.right_checksum = storage_checksum(c, buffer_is_written);
}

bool checking_outputs_recur(BenchCase *c)
{
    return storage_checksum(c, buffer_is_written) == c->observed.right_checksum;
}

/* From the end, where what is left unwritten mostly lies. */
static bool holds_poison(BenchCase *c, const Buffer *buffer)
{
    size_t size = buffer->layout.size, step = DEVICE_WINDOW_BYTES / size;
    for (size_t end = buffer->count, count; end; end -= count) {
        const void *piece;
        count = end < step ? end : step;
        bench_read(c, buffer->name, end - count, count, &piece);
        const unsigned char *bytes = piece, *stop = bytes + count * size;
        for (const unsigned char *at = bytes; (at = memchr(at, BENCH_POISON, (size_t)(stop - at)));
             at++)
            if ((size_t)(at - bytes) % size == 0 && bytes_are_poison(at, size))
                return true;
    }
    return false;
}

bool checking_finds_poison(BenchCase *c)
{
    case_enter(c, STEP_CHECK);
    LIST_EACH (buffer, &c->buffers)
        if ((*buffer)->role == BENCH_OUTPUT && holds_poison(c, *buffer))
            return true;
    return false;
}
