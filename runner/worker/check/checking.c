#include "runner/worker/check/checking.h"

#include "common/base/units.h"
#include "runner/devices/host/host_memory.h"
#include "runner/worker/check/buffers.h"
#include "runner/worker/check/elements.h"
#include "runner/worker/check/exchange.h"

#include <math.h>

/* A benchmark's own check is the last word, since outputs may rightly differ: in order, say. But a
 * later build is held to the first one's standard: the change may have broken its reference too. */
bool checking_compares(const BenchCase *earlier, const BenchCase *later)
{
    const Bench *bench = later->point->bench;
    return earlier->common == later->common ? !bench->check && !bench->reference
                                            : later->common->match.is_comparable;
}

static void check_input(BenchCase *c, const Buffer *buffer)
{
    const void *piece;
    size_t size = element_size(buffer->type);
    for (size_t first = 0, count; (count = bench_read(c, buffer->name, first, SIZE_MAX, &piece));
         first += count) {
        const char *initial = (const char *)buffer->initial + first * size;
        size_t byte =
            elements_find_mismatch(BENCH_U8, piece, initial, count * size, (Tolerance){0});
        if (byte < count * size) {
            buffer->storage->holds_inputs = false;
            bench_fail(c, "it altered the input %s[%zu]", buffer->name, first + byte / size);
            return;
        }
    }
}

static bool is_poison(const unsigned char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (bytes[i] != BENCH_POISON)
            return false;
    return true;
}

static Figure spell(BenchType type, const void *elements, size_t index)
{
    double value = element_value(type, elements, index);
    return format_figure("%.*g", type == BENCH_F64 || element_default_tolerance(type) == 0 ? 17 : 8,
                         isnan(value) ? NAN : value);
}

static double tolerance_for(const Buffer *buffer, double declared)
{
    return isnan(declared) ? element_default_tolerance(buffer->type) : declared;
}

/* `authority` names where `wanted` came from. NULL means that it is the output itself, which then
 * can differ only by being NaN. */
static void compare_output(BenchCase *c, const Buffer *buffer, const void *wanted,
                           const char *authority, double fraction)
{
    BenchType type = buffer->type;
    size_t size = element_size(type);
    Tolerance tolerance = {fraction, 0};
    bool lacks_floor = element_default_tolerance(type) > 0 && authority;
    const void *piece;
    for (size_t first = 0, count; (count = bench_read(c, buffer->name, first, SIZE_MAX, &piece));
         first += count) {
        case_enter(c, STEP_CHECK);
        const void *right = authority ? (const char *)wanted + first * size : piece;
        size_t i = elements_find_mismatch(type, piece, right, count, tolerance);
        if (i < count && lacks_floor) { /* it takes a pass of its own, and is often not needed */
            tolerance.floor = elements_mean_magnitude(type, wanted, buffer->count);
            lacks_floor = false;
            i = elements_find_mismatch(type, piece, right, count, tolerance);
        }
        if (i == count)
            continue;
        if (buffer->role == BENCH_OUTPUT &&
            is_poison((const unsigned char *)piece + i * size, size))
            bench_fail(c, "%s[%zu] was never written", buffer->name, first + i);
        else if (!authority)
            bench_fail(c, "%s[%zu] is NaN", buffer->name, first + i);
        else
            bench_fail(c, "%s[%zu] is %s, but %s has %s", buffer->name, first + i,
                       spell(type, piece, i).text, authority, spell(type, right, i).text);
        return;
    }
}

/* Gives whether the comparison shows anything: two outputs that nobody wrote agree too. */
static bool compare_with_rival(BenchCase *c, const Buffer *buffer, const void *output,
                               const BenchCase *author)
{
    bool is_own_build = author && author->common == c->common;
    double fraction = tolerance_for(buffer, c->tolerance);
    /* A variant that has its own tolerance has it in both builds, and the first's is not known. */
    if (!is_own_build && fraction == tolerance_for(buffer, c->common->tolerance))
        fraction = fmin(fraction, tolerance_for(buffer, c->common->match.tolerance));
    /* Two outputs that are each within the tolerance of a reference may be twice that apart. */
    if (case_ok(c))
        compare_output(c, buffer, output, is_own_build ? author->variant->name : "the first build",
                       buffer->expected ? 2 * fraction : fraction);
    return !is_poison(output, buffer->bytes);
}

static void check_output(BenchCase *c, const Buffer *buffer)
{
    if (buffer->expected) {
        compare_output(c, buffer, buffer->expected, "the reference",
                       tolerance_for(buffer, c->tolerance));
        c->is_checked = true;
    }
    BenchCase *author = buffer->storage->baseline_author;
    bool has_baseline = author && checking_compares(author, c);
    if (has_baseline && compare_with_rival(c, buffer, buffer->storage->baseline, author) &&
        author->variant != c->variant)
        author->is_checked = c->is_checked = true;

    void *given = c->common->match.is_comparable ? exchange_take(c, buffer) : NULL;
    c->is_checked |= given && compare_with_rival(c, buffer, given, NULL);
    host_memory_free(given, buffer->bytes);

    if (!buffer->expected && !has_baseline && !given && !c->point->bench->check &&
        element_default_tolerance(buffer->type) > 0)
        compare_output(c, buffer, NULL, NULL, 0);
}

static void save_baselines(BenchCase *c)
{
    Device *device = c->worker->device;
    LIST_EACH (buffer, &c->buffers) {
        Storage *storage = (*buffer)->storage;
        if (!buffer_is_written(*buffer) || storage->baseline)
            continue;
        storage->baseline = buffer_host_memory(c, *buffer);
        storage->baseline_author = c;
        device->operations->copy(device, storage->baseline, storage->memory, (*buffer)->bytes);
    }
    device->operations->wait(device, BENCH_SYNC_STREAM);
}

static void call_once(BenchCase *c)
{
    Device *device = c->worker->device;
    case_enter(c, STEP_RUN);
    buffers_refresh(c, true);
    if (c->variant->reset)
        device->operations->submit(device, c->variant->reset, c);
    device->operations->submit(device, c->variant->run, c);
    device->operations->wait(device, BENCH_SYNC_DEVICE);
    case_settle(c);
}

static void distrust_inputs(const BenchCase *c)
{
    LIST_EACH (buffer, &c->buffers)
        (*buffer)->storage->holds_inputs = false;
}

void checking_run(BenchCase *c, bool keep_baseline)
{
    const Bench *bench = c->point->bench;
    if (case_ok(c))
        call_once(c);
    if (!case_ok(c)) { /* it stopped halfway, and who knows what it left */
        distrust_inputs(c);
        return;
    }
    case_enter(c, STEP_CHECK);
    LIST_EACH (buffer, &c->buffers)
        if ((*buffer)->role == BENCH_INPUT)
            check_input(c, *buffer);
    LIST_EACH (buffer, &c->buffers)
        if (buffer_is_written(*buffer) && case_ok(c))
            check_output(c, *buffer);
    if (bench->check && case_ok(c)) {
        case_call(c, STEP_CHECK, bench->check);
        c->is_checked = true;
    }
    if (keep_baseline && case_ok(c))
        save_baselines(c);
    LIST_EACH (buffer, &c->buffers)
        if (buffer_is_written(*buffer) && case_ok(c) && !bench->check)
            c->is_checked |= exchange_give(c, *buffer);
    case_settle(c);
}

void checking_repeat(BenchCase *c)
{
    if (!case_ok(c))
        return;
    distrust_inputs(c); /* a rival may have altered them in the rounds */
    checking_run(c, false);
    if (!case_ok(c))
        c->result.reason = arena_format(
            c->scratch->arena, "right on its first call, but not later: %s", c->result.reason);
}
