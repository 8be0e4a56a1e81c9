#include "runner/worker/api/buffer_api.h"

#include "common/base/units.h"
#include "runner/devices/host/host_memory.h"
#include "runner/worker/elements/bulk.h"

#include <string.h>

bool buffer_is_read(const Buffer *buffer)
{
    return buffer->role == BENCH_INPUT || buffer->role == BENCH_INOUT;
}

bool buffer_is_written(const Buffer *buffer)
{
    return buffer->role == BENCH_OUTPUT || buffer->role == BENCH_INOUT;
}

Digest buffer_shape(const Buffer *buffer)
{
    const size_t shape[] = {buffer->layout.size, buffer->role, buffer->count};
    Digest digest = {0};
    digest_add_text(&digest, buffer->name);
    digest_add(&digest, shape, sizeof shape);
    LIST_EACH (field, &buffer->layout.fields) {
        const size_t place[] = {field->type, field->offset, field->count};
        digest_add_text(&digest, field->name);
        digest_add(&digest, place, sizeof place);
    }
    return digest;
}

void *case_device_memory(BenchCase *c, size_t bytes)
{
    Device *device = c->worker->device;
    void *memory = device->operations->allocate(device, bytes);
    if (memory || !case_functions(c))
        return memory;
    case_functions(c)->empty_caches(c);
    return device->operations->allocate(device, bytes);
}

void *buffer_host_memory(BenchCase *c, const Buffer *buffer)
{
    void *memory = host_memory_new(buffer->bytes);
    if (!memory)
        heartbeat_fatal(c->worker->heartbeat, "the host has no %s left for a copy of %s",
                        format_memory((double)buffer->bytes).text, buffer->name);
    return memory;
}

void *buffer_new_copy(BenchCase *c, const Buffer *buffer)
{
    if (!case_functions(c))
        return buffer_host_memory(c, buffer);
    void *memory = case_device_memory(c, buffer->bytes + 1);
    if (!memory)
        heartbeat_fatal(c->worker->heartbeat, "the device has no %s left for a copy of %s",
                        format_memory((double)buffer->bytes).text, buffer->name);
    return memory;
}

void buffer_free_copy(const BenchCase *c, const Buffer *buffer, void *copy)
{
    if (!case_functions(c))
        host_memory_free(copy, buffer->bytes);
    else if (copy)
        c->worker->device->operations->release(c->worker->device, copy, buffer->bytes + 1);
}

void buffer_digest_initial(const BenchCase *c, const Buffer *buffer, Digest *digest)
{
    if (!case_functions(c)) {
        bulk_digest(digest, buffer->initial, buffer->bytes);
        return;
    }
    Device *device = c->worker->device;
    device->operations->add_to_checksum(device, buffer->initial, buffer->bytes);
    digest_add(digest, &(uint64_t){device->operations->take_checksum(device)}, sizeof(uint64_t));
}

Buffer *case_find_buffer(const BenchCase *c, const char *name)
{
    LIST_EACH (buffer, &c->buffers)
        if (text_equal((*buffer)->name, name))
            return *buffer;
    return NULL;
}

static void add_buffer(BenchCase *c, const char *name, Layout layout, size_t count, BenchRole role)
{
    if (c->step != STEP_PREPARE)
        case_misuse(c, "it declares the buffer '%s' outside prepare", name);
    if (case_find_buffer(c, name) || !layout.size || (size_t)role > BENCH_SCRATCH)
        case_misuse(c, "the buffer '%s' is declared twice, or has no such type or role", name);
    if (c->buffers.count == MOST_BUFFERS || strlen(name) > LONGEST_BUFFER_NAME)
        case_misuse(c, "a case may have %d buffers, with names of up to %d bytes", MOST_BUFFERS,
                    LONGEST_BUFFER_NAME);
    Arena *arena = c->scratch->arena;
    Buffer *buffer = ARENA_NEW(arena, Buffer);
    *buffer = (Buffer){arena_text(arena, name), layout, role, .count = count};
    if (__builtin_mul_overflow(count, layout.size, &buffer->bytes))
        buffer->bytes = SIZE_MAX;
    LIST_PUSH(arena, &c->buffers, buffer);
}

void bench_buffer(BenchCase *c, const char *name, BenchType type, size_t count, BenchRole role)
{
    add_buffer(c, name,
               element_type_exists(type) ? layout_of_number(c->scratch->arena, type, type)
                                         : (Layout){0},
               count, role);
}

static bool lies_within(const BenchField *field, size_t size)
{
    return element_type_exists(field->type) && field->offset < size && field->count &&
           field->count <= (size - field->offset) / element_size(field->type);
}

void bench_buffer_of_structs(BenchCase *c, const char *name, BenchStruct type, size_t count,
                             BenchRole role)
{
    if (!type.field_count || type.field_count > MOST_FIELDS || type.size > LARGEST_STRUCT_BYTES)
        case_misuse(c, "the structs of '%s' must have 1 to %d fields, and up to %d bytes", name,
                    MOST_FIELDS, LARGEST_STRUCT_BYTES);
    Arena *arena = c->scratch->arena;
    Layout layout = {.size = type.size};
    for (const BenchField *given = type.fields; given < type.fields + type.field_count; given++) {
        const char *suffix =
            given->name && *given->name ? arena_format(arena, ".%s", given->name) : "";
        if (!lies_within(given, type.size))
            case_misuse(c, "'%s%s' has no such type, or does not lie within its struct", name,
                        suffix);
        LIST_PUSH(arena, &layout.fields,
                  (Field){suffix, given->type, given->type, given->offset, .count = given->count});
    }
    add_buffer(c, name, layout, count, role);
}

bool case_can_keep_pristine(const BenchCase *c)
{
    return c->worker->device->capabilities.has_own_memory && !case_functions(c);
}

void buffer_keep_pristine(const BenchCase *c, const Buffer *buffer)
{
    Device *device = c->worker->device;
    Storage *storage = buffer->storage;
    if (!storage->pristine && buffer->bytes && case_can_keep_pristine(c) &&
        (storage->pristine = device->operations->allocate(device, buffer->bytes)))
        device->operations->copy(device, storage->pristine, buffer->initial, buffer->bytes);
}

void bench_restore(BenchCase *c)
{
    Device *device = c->worker->device;
    LIST_EACH (each, &c->buffers) {
        const Buffer *buffer = *each;
        Storage *storage = buffer->storage;
        if (buffer->role != BENCH_INOUT || !buffer->bytes || !storage)
            continue;
        buffer_keep_pristine(c, buffer);
        device->operations->copy(device, storage->memory,
                                 storage->pristine ? storage->pristine : buffer->initial,
                                 buffer->bytes);
    }
}

static Buffer *need_buffer(BenchCase *c, const char *name)
{
    Buffer *buffer = case_find_buffer(c, name);
    if (!buffer)
        case_misuse(c, "it asks for the buffer '%s', which prepare did not declare", name);
    if (c->step == STEP_PREPARE)
        case_misuse(c, "it asks for the memory of '%s' in prepare: use bench_inputs", name);
    return buffer;
}

void *bench_data(BenchCase *c, const char *name)
{
    Buffer *buffer = need_buffer(c, name);
    if (c->step == STEP_INPUTS)
        buffer->is_custom = true;
    if (c->step == STEP_SET_UP && buffer_is_read(buffer))
        words_add_once(c->scratch->arena, &c->observed.set_up_inputs, name);
    if (case_functions(c) ||
        (c->step != STEP_INPUTS && c->step != STEP_REFERENCE && c->step != STEP_CHECK))
        return buffer->storage->memory;
    if (buffer->role == BENCH_INPUT || (c->step == STEP_INPUTS && buffer->initial))
        return buffer->initial;
    if (c->step == STEP_REFERENCE && buffer->expected)
        return buffer->expected;
    if (!buffer->borrowed) {
        Device *device = c->worker->device;
        buffer->borrowed = buffer_host_memory(c, buffer);
        if (c->step == STEP_CHECK) {
            device->operations->copy(device, buffer->borrowed, buffer->storage->memory,
                                     buffer->bytes);
            device->operations->wait(device, BENCH_SYNC_STREAM);
        }
    }
    return buffer->borrowed;
}

size_t bench_read(BenchCase *c, const char *name, size_t first, size_t most, const void **values)
{
    const Buffer *buffer = need_buffer(c, name);
    if (c->step != STEP_CHECK)
        case_misuse(c, "it calls bench_read outside check");
    Device *device = c->worker->device;
    size_t size = buffer->layout.size;
    size_t count = first < buffer->count ? buffer->count - first : 0;
    count = count < most ? count : most;
    count = count < DEVICE_WINDOW_BYTES / size ? count : DEVICE_WINDOW_BYTES / size;
    *values = count ? device->operations->view(
                          device, (char *)buffer->storage->memory + first * size, count * size)
                    : NULL;
    return count;
}

void buffers_end_step(BenchCase *c)
{
    LIST_EACH (buffer, &c->buffers) {
        host_memory_free((*buffer)->borrowed, (*buffer)->bytes);
        (*buffer)->borrowed = NULL;
    }
}
