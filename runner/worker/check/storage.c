#include "runner/worker/check/storage.h"

#include "runner/worker/elements/elements.h"

#include <math.h>

/* A page, which keeps the buffer aligned. As a real number, any run of the guard bytes is finite.
 */
enum { GUARD_BYTES = 4096, FIRST_GUARD = 0x81, GUARDS = 64 };

/* They would hide an overrun from compute-sanitizer. */
static size_t guard_bytes(const BenchCase *c, const Buffer *buffer)
{
    return case_is_timed(c) && !buffer->is_returned ? GUARD_BYTES : 0;
}

static bool is_argument(const BenchCase *c, const Buffer *buffer)
{
    return case_functions(c) && !buffer->is_returned;
}

static size_t whole_bytes(const BenchCase *c, const Buffer *buffer)
{
    return (buffer->bytes ? buffer->bytes : 1) + 2 * guard_bytes(c, buffer);
}

/* Each buffer has a guard of its own, or a copy that overran two would leave no trace. */
Storage *storage_new(BenchCase *c, const Buffer *buffer)
{
    char *memory = is_argument(c, buffer)
                       ? case_functions(c)->allocate(c, buffer->name, whole_bytes(c, buffer))
                       : case_device_memory(c, whole_bytes(c, buffer));
    if (!memory)
        return NULL;
    size_t position = 0;
    while (position < c->buffers.count && c->buffers.items[position] != buffer)
        position++;
    Storage *storage = ARENA_NEW(c->scratch->arena, Storage);
    storage->memory = memory + guard_bytes(c, buffer);
    storage->guard = (unsigned char)(FIRST_GUARD + position % GUARDS);
    return storage;
}

void storage_free(BenchCase *c, const Buffer *buffer)
{
    Device *device = c->worker->device;
    Storage *storage = buffer->storage;
    buffer_free_copy(c, buffer, storage->baseline);
    if (!is_argument(c, buffer))
        device->operations->release(device, (char *)storage->memory - guard_bytes(c, buffer),
                                    whole_bytes(c, buffer));
    if (storage->pristine)
        device->operations->release(device, storage->pristine, buffer->bytes);
}

static uint64_t checksum_of(Device *device, const Buffer *buffer)
{
    device->operations->add_to_checksum(device, buffer->storage->memory, buffer->bytes);
    return device->operations->take_checksum(device);
}

/* A variant may yet need most of the device's free memory for itself. */
static bool deserves_pristine(const BenchCase *c, const Buffer *buffer)
{
    enum { SPARE_FACTOR = 16 };
    Device *device = c->worker->device;
    if (buffer->role != BENCH_INOUT || !case_is_timed(c) || !case_can_keep_pristine(c))
        return false;
    size_t bytes = 0;
    LIST_EACH (each, &c->buffers)
        bytes += (*each)->role == BENCH_INOUT ? (*each)->bytes : 0;
    return bytes < device->operations->free_bytes(device) / SPARE_FACTOR;
}

void storage_upload(BenchCase *c)
{
    Device *device = c->worker->device;
    LIST_EACH (each, &c->buffers) {
        const Buffer *buffer = *each;
        Storage *storage = buffer->storage;
        bool is_held = storage->uploaded == buffer->contents;
        if (!buffer_is_read(buffer) || (is_held && buffer->role == BENCH_INPUT))
            continue;
        if (!is_held && storage->pristine)
            device->operations->copy(device, storage->pristine, buffer->initial, buffer->bytes);
        if (!storage->pristine && deserves_pristine(c, buffer))
            buffer_keep_pristine(c, buffer);
        device->operations->copy(device, storage->memory,
                                 storage->pristine ? storage->pristine : buffer->initial,
                                 buffer->bytes);
        storage->uploaded = buffer->contents;
        if (buffer->role == BENCH_INPUT && case_is_timed(c))
            storage->checksum = checksum_of(device, buffer);
    }
    device->operations->wait(device, BENCH_SYNC_STREAM);
}

void storage_fill(BenchCase *c, int byte)
{
    Device *device = c->worker->device;
    LIST_EACH (each, &c->buffers) {
        const Buffer *buffer = *each;
        size_t guard = guard_bytes(c, buffer);
        char *memory = buffer->storage->memory;
        if (!buffer_is_read(buffer))
            device->operations->fill(device, memory, byte, buffer->bytes);
        device->operations->fill(device, memory - guard, buffer->storage->guard, guard);
        device->operations->fill(device, memory + buffer->bytes, buffer->storage->guard, guard);
    }
    device->operations->wait(device, BENCH_SYNC_STREAM);
}

static bool is_intact(BenchCase *c, const Buffer *buffer)
{
    return case_is_timed(c) && buffer->storage->uploaded &&
           checksum_of(c->worker->device, buffer) == buffer->storage->checksum;
}

Discrepancy storage_compare(const BenchCase *c, const Buffer *buffer, const void *actual,
                            const void *wanted, double fraction)
{
    Device *device = c->worker->device;
    BenchType type = buffer->layout.fields.items[0].type;
    if (element_is_real(type) && !isnan(fraction))
        return device->operations->compare(
            device, (Comparands){type, actual, wanted, buffer->count, fraction,
                                 c->common->draw.number ? buffer->storage->timed_magnitudes[0] : 0,
                                 !buffer->is_returned});
    Discrepancy found = device->operations->compare(
        device, (Comparands){BENCH_U8, actual, wanted, .count = buffer->bytes});
    found.first_mismatch /= buffer->layout.size;
    return found;
}

static size_t find_alteration_from_host(BenchCase *c, const Buffer *buffer)
{
    const void *piece;
    size_t size = buffer->layout.size;
    for (size_t first = 0, count; (count = bench_read(c, buffer->name, first, SIZE_MAX, &piece));
         first += count) {
        const char *initial = (const char *)buffer->initial + first * size;
        size_t byte =
            elements_find_mismatch(BENCH_U8, piece, initial, count * size, (Tolerance){0});
        if (byte < count * size)
            return first + byte / size;
    }
    return buffer->count;
}

size_t storage_find_alteration(BenchCase *c, const Buffer *buffer)
{
    if (is_intact(c, buffer))
        return buffer->count;
    size_t altered = case_functions(c)
                         ? storage_compare(c, buffer, buffer->storage->memory, buffer->initial, NAN)
                               .first_mismatch
                         : find_alteration_from_host(c, buffer);
    if (altered < buffer->count)
        buffer->storage->uploaded = NULL;
    return altered;
}

void storage_forget_inputs(const BenchCase *c)
{
    LIST_EACH (buffer, &c->buffers)
        (*buffer)->storage->uploaded = NULL;
}

void storage_forget_altered_inputs(BenchCase *c)
{
    LIST_EACH (buffer, &c->buffers)
        if ((*buffer)->role == BENCH_INPUT && !is_intact(c, *buffer))
            (*buffer)->storage->uploaded = NULL;
}

/* The place of the first of the guard bytes from `start` on that has changed, or GUARD_BYTES. */
static size_t find_damage(Device *device, const Buffer *buffer, const char *start)
{
    const unsigned char *bytes = device->operations->view(device, start, GUARD_BYTES);
    size_t place = 0;
    while (place < GUARD_BYTES && bytes[place] == buffer->storage->guard)
        place++;
    return place;
}

bool storage_has_damaged_guard(const BenchCase *c)
{
    Device *device = c->worker->device;
    LIST_EACH (each, &c->buffers) {
        const Buffer *buffer = *each;
        const char *memory = buffer->storage->memory;
        if (guard_bytes(c, buffer) &&
            (find_damage(device, buffer, memory + buffer->bytes) < GUARD_BYTES ||
             find_damage(device, buffer, memory - GUARD_BYTES) < GUARD_BYTES))
            return true;
    }
    return false;
}

void storage_check_guards(BenchCase *c)
{
    Device *device = c->worker->device;
    LIST_EACH (each, &c->buffers) {
        const Buffer *buffer = *each;
        if (!guard_bytes(c, buffer))
            continue;
        const char *memory = buffer->storage->memory;
        size_t size = buffer->layout.size;
        size_t after = find_damage(device, buffer, memory + buffer->bytes);
        size_t before = find_damage(device, buffer, memory - GUARD_BYTES);
        if (after < GUARD_BYTES)
            bench_fail(c, "it wrote past the end of %s, to %s[%zu]", buffer->name, buffer->name,
                       buffer->count + after / size);
        else if (before < GUARD_BYTES)
            bench_fail(c, "it wrote before the start of %s, to %s[-%zu]", buffer->name,
                       buffer->name, GUARD_BYTES / size - before / size);
    }
    if (!case_ok(c)) /* it may have reached a pristine copy */
        storage_forget_inputs(c);
}

void storage_add_to_checksum(BenchCase *c, BufferTest *is_wanted)
{
    Device *device = c->worker->device;
    LIST_EACH (buffer, &c->buffers)
        if (is_wanted(*buffer))
            device->operations->add_to_checksum(device, (*buffer)->storage->memory,
                                                (*buffer)->bytes);
}

uint64_t storage_checksum(BenchCase *c, BufferTest *is_wanted)
{
    storage_add_to_checksum(c, is_wanted);
    return c->worker->device->operations->take_checksum(c->worker->device);
}
