/* The functions of functions.h. They are called from within an interpreter, which a fatal error
 * must not cut short: so they only fail the case, and leave what needs memory for later. */
#include "runner/worker/api/buffer_api.h"
#include "runner/worker/elements/elements.h"

void bench_set_function_steps(Bench *bench, const BenchFunctionSteps *steps)
{
    bench->functions = steps;
}

size_t bench_build_index(BenchModule *module)
{
    return module->build;
}

void bench_keep_apart(BenchModule *module, const char *reason)
{
    module->is_kept_apart = !module->error.code;
    bench_refuse(module, "%s", reason);
}

int bench_gpu(BenchCase *c)
{
    const Device *device = c->worker->device;
    return device->capabilities.is_gpu ? (int)device->index : BENCH_NO_GPU;
}

void bench_argument(BenchCase *c, const char *name, BenchType type, size_t count)
{
    if (c->buffers.count < MOST_BUFFERS)
        bench_buffer(c, name, type, count, BENCH_INPUT);
    else
        bench_fail(c, "its inputs are more than %d arrays", MOST_BUFFERS);
}

void bench_set_argument(BenchCase *c, const char *name, const void *memory)
{
    Device *device = c->worker->device;
    Buffer *buffer = case_find_buffer(c, name);
    if (!buffer_is_read(buffer))
        return;
    buffer->is_custom = true;
    device->operations->wait(device, BENCH_SYNC_DEVICE);
    device->operations->copy(device, buffer->initial, memory, buffer->bytes);
    device->operations->wait(device, BENCH_SYNC_STREAM);
}

void bench_avoid_graphs(BenchCase *c)
{
    c->observed.avoids_graphs = true;
}

void bench_need_reset(BenchCase *c)
{
    c->reset = case_functions(c)->reset;
}

void bench_return(BenchCase *c, const char *name, BenchType type, size_t count, const void *memory,
                  BenchType precision)
{
    Arena *arena = c->scratch->arena;
    Buffer shape = {arena_text(arena, name),
                    layout_of_number(arena, type, precision),
                    BENCH_OUTPUT,
                    count,
                    count * element_size(type),
                    .is_returned = true};
    if (c->returns.arrays.count < MOST_BUFFERS)
        LIST_PUSH(arena, &c->returns.arrays, (ReturnedArray){shape, memory});
    else
        bench_fail(c, "it returns more than %d arrays and numbers", MOST_BUFFERS);
}

void bench_describe_results(BenchCase *c, const char *lines)
{
    c->returns.description = arena_text(c->scratch->arena, lines);
}
