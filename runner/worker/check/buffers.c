#include "runner/worker/check/buffers.h"

#include "common/base/units.h"
#include "runner/devices/host/host_memory.h"
#include "runner/worker/check/elements.h"

#include <string.h>
#include <sys/mman.h>

static bool agree(const Buffer *a, const Buffer *b)
{
    return a && a->storage && a->type == b->type && a->role == b->role && a->count == b->count;
}

static bool skip_unless_fits(BenchCase *c, double needed, size_t available, const char *where)
{
    if (needed > (double)available)
        bench_skip(c, "it needs %s of %s memory, more than is free", format_memory(needed).text,
                   where);
    return case_ok(c);
}

static bool fits(BenchCase *common, const BenchCase *first)
{
    Device *device = common->worker->device;
    const Bench *bench = common->point->bench;
    double on_device = 0, on_host = 0;
    LIST_EACH (each, &common->buffers) {
        const Buffer *buffer = *each;
        double bytes = (double)buffer->count * (double)element_size(buffer->type);
        bool has_copy = buffer_is_written(buffer) && (bench->reference || !bench->check);
        on_device += agree(case_find_buffer(first, buffer->name), buffer) ? 0 : bytes;
        on_host += bytes * (buffer_is_read(buffer) + has_copy);
    }
    if (!device->capabilities.has_own_memory)
        on_host += on_device;
    else if (!skip_unless_fits(common, on_device, device->operations->free_bytes(device), "GPU"))
        return false;
    return skip_unless_fits(common, on_host, host_memory_available(), "host");
}

static void make_inputs(BenchCase *common)
{
    case_enter(common, STEP_INPUTS);
    LIST_EACH (each, &common->buffers) {
        Buffer *buffer = *each;
        if (buffer_is_read(buffer)) {
            Random random = {bench_seed(common) ^ hash_text(buffer->name)};
            buffer->initial = buffer_host_memory(common, buffer);
            elements_randomise(buffer->type, buffer->initial, buffer->count, &random);
        }
    }
    case_call(common, STEP_INPUTS, common->point->bench->inputs);
    /* A reference that wrote to these would get every variant blamed for altering an input. */
    LIST_EACH (buffer, &common->buffers)
        if ((*buffer)->initial)
            mprotect((*buffer)->initial, (*buffer)->bytes, PROT_READ);
}

static void give_storage(BenchCase *common, const BenchCase *first, Buffer *buffer)
{
    const Buffer *twin = case_find_buffer(first, buffer->name);
    if (agree(twin, buffer) &&
        (!buffer->initial || memcmp(twin->initial, buffer->initial, buffer->bytes) == 0)) {
        buffer->storage = twin->storage;
        return;
    }
    Device *device = common->worker->device;
    void *memory = device->operations->allocate(device, buffer->bytes ? buffer->bytes : 1);
    if (!memory) {
        bench_skip(common, "it needs %s in one piece for %s, more than is free",
                   format_memory((double)buffer->bytes).text, buffer->name);
        return;
    }
    buffer->storage = ARENA_NEW(common->scratch->arena, Storage);
    buffer->storage->memory = memory;
    buffer->owns_storage = true;
}

static void compute_reference(BenchCase *common)
{
    LIST_EACH (each, &common->buffers) {
        Buffer *buffer = *each;
        if (!buffer_is_written(buffer))
            continue;
        buffer->expected = buffer_host_memory(common, buffer);
        if (buffer->initial)
            memcpy(buffer->expected, buffer->initial, buffer->bytes);
        else
            memset(buffer->expected, BENCH_POISON, buffer->bytes);
    }
    case_call(common, STEP_REFERENCE, common->point->bench->reference);
}

void buffers_create(BenchCase *common, const BenchCase *first)
{
    if (!fits(common, first))
        return;
    make_inputs(common);
    LIST_EACH (buffer, &common->buffers)
        if (case_ok(common))
            give_storage(common, first, *buffer);
    if (case_ok(common) && common->point->bench->reference)
        compute_reference(common);
}

void buffers_release(BenchCase *common)
{
    Device *device = common->worker->device;
    LIST_EACH (each, &common->buffers) {
        Buffer *buffer = *each;
        host_memory_free(buffer->initial, buffer->bytes);
        host_memory_free(buffer->expected, buffer->bytes);
        if (!buffer->owns_storage)
            continue;
        host_memory_free(buffer->storage->baseline, buffer->bytes);
        device->operations->release(device, buffer->storage->memory,
                                    buffer->bytes ? buffer->bytes : 1);
        if (buffer->storage->pristine)
            device->operations->release(device, buffer->storage->pristine, buffer->bytes);
    }
}

void buffers_refresh(BenchCase *c, bool poison)
{
    Device *device = c->worker->device;
    LIST_EACH (each, &c->buffers) {
        const Buffer *buffer = *each;
        Storage *storage = buffer->storage;
        if (buffer_is_read(buffer) && !storage->holds_inputs)
            device->operations->copy(device, storage->memory, buffer->initial, buffer->bytes);
        else if (!buffer_is_read(buffer) && poison)
            device->operations->fill(device, storage->memory, BENCH_POISON, buffer->bytes);
        storage->holds_inputs = buffer->role == BENCH_INPUT;
    }
    device->operations->wait(device, BENCH_SYNC_STREAM);
}
