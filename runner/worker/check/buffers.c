#include "runner/worker/check/buffers.h"

#include "common/base/units.h"
#include "runner/devices/host/host_memory.h"
#include "runner/worker/check/returns.h"
#include "runner/worker/check/storage.h"
#include "runner/worker/elements/bulk.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>

static bool agree(const Buffer *a, const Buffer *b)
{
    return a && a->storage && digest_equal(buffer_shape(a), buffer_shape(b));
}

static bool skip_unless_fits(BenchCase *c, double needed, size_t available, const char *where)
{
    if (needed > (double)available)
        bench_skip(c, "it needs %s of %s memory, more than is free", format_memory(needed).text,
                   where);
    return case_ok(c);
}

static bool fits(BenchCase *common)
{
    Device *device = common->worker->device;
    const Bench *bench = common->point->bench;
    double on_device = 0, on_host = 0;
    LIST_EACH (each, &common->buffers) {
        const Buffer *buffer = *each;
        double bytes = (double)buffer->count * (double)buffer->layout.size;
        bool has_copy = buffer_is_written(buffer) && (bench->reference || !bench->check);
        on_device += agree(case_find_buffer(common->first, buffer->name), buffer) ? 0 : bytes;
        on_host += bytes * (buffer_is_read(buffer) + has_copy);
    }
    if (!device->capabilities.has_own_memory)
        on_host += on_device;
    else if (!skip_unless_fits(common, on_device, device->operations->free_bytes(device), "GPU"))
        return false;
    return skip_unless_fits(common, on_host, host_memory_available(), "host");
}

static void protect_inputs(const BenchCase *common, int protection)
{
    LIST_EACH (buffer, &common->buffers)
        if ((*buffer)->initial && !case_functions(common))
            mprotect((*buffer)->initial, (*buffer)->bytes, protection);
}

static void make_inputs(BenchCase *common)
{
    case_enter(common, STEP_INPUTS);
    uint64_t seed = common->worker->request->seed + common->draw.number;
    protect_inputs(common, PROT_READ | PROT_WRITE);
    LIST_EACH (each, &common->buffers) {
        Buffer *buffer = *each;
        if (!buffer_is_read(buffer))
            continue;
        if (!buffer->initial)
            buffer->initial = buffer_new_copy(common, buffer);
        buffer->contents = buffer->initial;
        if (!case_functions(common))
            layout_fill(&buffer->layout, buffer->initial, buffer->count,
                        seed ^ hash_text(buffer->name));
    }
    case_call(common, STEP_INPUTS, common->point->bench->inputs);
    /* A reference that wrote to them would get every variant blamed for altering an input. */
    protect_inputs(common, PROT_READ);
}

static bool is_narrow(const Field *field)
{
    return !element_is_real(field->type) && element_size(field->type) > 1 &&
           field->distribution.kind == DISTRIBUTION_DEFAULT;
}

static void note_narrow_integers(BenchCase *common)
{
    Words names = {0};
    Arena *arena = common->scratch->arena;
    LIST_EACH (each, &common->buffers) {
        const Buffer *buffer = *each;
        LIST_EACH (field, &buffer->layout.fields)
            if (buffer_is_read(buffer) && !buffer->is_custom && is_narrow(field))
                LIST_PUSH(arena, &names, arena_format(arena, "%s%s", buffer->name, field->name));
    }
    if (names.count)
        case_note(common, (Note){NOTE_NARROW_INTEGERS, .name = words_join(arena, &names, " and ")});
}

static bool starts_alike(const BenchCase *common, const Buffer *buffer, const Buffer *twin)
{
    if (case_functions(common) != case_functions(common->first))
        return false;
    if (!case_functions(common))
        return !buffer->initial || bulk_equal(twin->initial, buffer->initial, buffer->bytes);
    return storage_compare(common, buffer, buffer->initial, twin->initial, NAN).first_mismatch ==
           buffer->count;
}

static void give_storage(BenchCase *common, Buffer *buffer)
{
    const Buffer *twin = case_find_buffer(common->first, buffer->name);
    if (agree(twin, buffer) && starts_alike(common, buffer, twin)) {
        buffer->storage = twin->storage;
        buffer->contents = twin->contents;
        return;
    }
    buffer->storage = storage_new(common, buffer);
    buffer->owns_storage = buffer->storage;
    if (!buffer->storage)
        bench_skip(common, "it needs %s in one piece for %s, more than is free",
                   format_memory((double)buffer->bytes).text, buffer->name);
}

static void compute_reference(BenchCase *common)
{
    LIST_EACH (each, &common->buffers) {
        Buffer *buffer = *each;
        if (!buffer_is_written(buffer))
            continue;
        if (!buffer->expected)
            buffer->expected = buffer_new_copy(common, buffer);
        if (buffer->initial)
            bulk_copy(buffer->expected, buffer->initial, buffer->bytes);
        else
            bulk_set(buffer->expected, BENCH_POISON, buffer->bytes);
    }
    case_call(common, STEP_REFERENCE, common->point->bench->reference);
}

static bool is_result(BenchCase *common, const Buffer *buffer)
{
    if (common->draw.number && !buffer->is_returned)
        return buffer->expected;
    return buffer->is_returned || storage_find_alteration(common, buffer) < buffer->count;
}

/* It runs on the device, as a variant does. What it returns or alters is what is expected. */
static void call_reference_function(BenchCase *common)
{
    Device *device = common->worker->device;
    Buffers arguments = common->buffers;
    storage_upload(common);
    storage_fill(common, BENCH_POISON);
    case_call(common, STEP_REFERENCE, common->point->bench->reference);
    returns_collect(common);
    LIST_EACH (each, &common->buffers) {
        Buffer *buffer = *each;
        if (!case_ok(common) || !is_result(common, buffer))
            continue;
        if (!buffer->expected)
            buffer->expected = buffer_new_copy(common, buffer);
        device->operations->copy(device, buffer->expected, buffer->storage->memory, buffer->bytes);
    }
    device->operations->wait(device, BENCH_SYNC_STREAM);
    common->buffers = arguments;
    storage_forget_altered_inputs(common);
}

static void copy_state(BenchCase *common, StateCopy *copy)
{
    if (copy->count < common->state_bytes)
        copy->bytes = arena_array(common->scratch->arena, common->state_bytes, 1);
    copy->count = common->state_bytes;
    if (copy->count)
        memcpy(copy->bytes, common->state, copy->count);
}

void buffers_compute_reference(BenchCase *common)
{
    if (case_ok(common) && common->point->bench->reference)
        (case_functions(common) ? call_reference_function : compute_reference)(common);
    if (common->draw.may_rewind)
        copy_state(common, &common->draw.state_after);
}

void buffers_create(BenchCase *common)
{
    if (!case_functions(common) && !fits(common)) /* a framework's free memory counts as taken */
        return;
    common->draw.may_rewind = common->point->bench->inputs;
    if (common->draw.may_rewind)
        copy_state(common, &common->draw.state_before);
    make_inputs(common);
    note_narrow_integers(common);
    LIST_EACH (buffer, &common->buffers)
        if (case_ok(common))
            give_storage(common, *buffer);
    buffers_compute_reference(common);
}

/* What replaced a value may be a pointer that replaced another, which is now freed. */
static bool has_only_filled_zeros(const Draw *draw)
{
    const StateCopy *before = &draw->state_before;
    for (size_t i = 0; i < before->count; i++)
        if (before->bytes[i] && before->bytes[i] != draw->state_after.bytes[i])
            return false;
    return true;
}

/* An inputs step may count on the case's state being as prepare left it. But what a variant has put
 * there since must stay. */
static void rewind_state(BenchCase *common)
{
    Draw *draw = &common->draw;
    size_t count = draw->state_after.count;
    draw->may_rewind &= count && has_only_filled_zeros(draw) &&
                        memcmp(common->state, draw->state_after.bytes, count) == 0;
    if (draw->may_rewind && draw->state_before.count)
        memcpy(common->state, draw->state_before.bytes, count);
    else if (draw->may_rewind)
        memset(common->state, 0, count);
}

void buffers_draw(BenchCase *common, uint64_t number)
{
    rewind_state(common);
    common->draw.number = number;
    make_inputs(common);
    if (common->draw.may_rewind)
        copy_state(common, &common->draw.state_after);
    storage_forget_inputs(common);
}

static void release(BenchCase *common, const Buffers *buffers)
{
    LIST_EACH (each, buffers) {
        Buffer *buffer = *each;
        buffer_free_copy(common, buffer, buffer->initial);
        buffer_free_copy(common, buffer, buffer->expected);
        if (buffer->owns_storage)
            storage_free(common, buffer);
    }
}

void buffers_release(BenchCase *common)
{
    release(common, &common->buffers);
    release(common, &common->returned);
    if (case_functions(common))
        case_functions(common)->release(common);
}
