#include "runner/worker/check/returns.h"

#include "common/base/units.h"
#include "runner/worker/check/exchange.h"
#include "runner/worker/check/storage.h"

void returns_fill_free_memory(BenchCase *c, int byte)
{
    if (!case_functions(c))
        return;
    case_functions(c)->fill_free_memory(c, byte);
    c->worker->device->operations->wait(c->worker->device, BENCH_SYNC_DEVICE);
}

/* All builds share its storage, and so the baseline. NULL if there is no room. */
static Buffer *find_or_add(BenchCase *common, const Buffer *shape)
{
    LIST_EACH (known, &common->returned)
        if (digest_equal(buffer_shape(*known), buffer_shape(shape)))
            return *known;
    Buffer *buffer = ARENA_NEW(common->scratch->arena, Buffer);
    *buffer = *shape;
    buffer->owns_storage = common == common->first || !case_functions(common->first);
    const Buffer *twin = buffer->owns_storage ? NULL : find_or_add(common->first, shape);
    buffer->storage = twin                   ? twin->storage
                      : buffer->owns_storage ? storage_new(common, buffer)
                                             : NULL;
    if (!buffer->storage)
        return NULL;
    LIST_PUSH(common->scratch->arena, &common->returned, buffer);
    return buffer;
}

void returns_collect(BenchCase *c)
{
    if (!case_functions(c) || !case_ok(c))
        return;
    Device *device = c->worker->device;
    c->returns = (Returns){0};
    case_call(c, STEP_CHECK, case_functions(c)->collect);
    Buffers buffers = {0};
    LIST_EACH (buffer, &c->buffers)
        if (!(*buffer)->is_returned)
            LIST_PUSH(c->scratch->arena, &buffers, *buffer);
    LIST_EACH (array, &c->returns.arrays) {
        Buffer *buffer = find_or_add(c->common, &array->shape);
        if (!buffer) {
            bench_skip(c, "it needs %s for a copy of %s, more than is free",
                       format_memory((double)array->shape.bytes).text, array->shape.name);
            break;
        }
        buffer->layout = array->shape.layout; /* for its precision */
        device->operations->copy(device, buffer->storage->memory, array->memory, buffer->bytes);
        LIST_PUSH(c->scratch->arena, &buffers, buffer);
    }
    c->buffers = buffers;
    device->operations->wait(device, BENCH_SYNC_STREAM);
}

static const char *line_at(const Words *lines, size_t index)
{
    return index < lines->count ? lines->items[index] : "nothing more";
}

static void compare_descriptions(BenchCase *c, const char *description, const char *author)
{
    Words ours = words_split(c->scratch->arena, c->returns.description, '\n');
    Words theirs = words_split(c->scratch->arena, description, '\n');
    for (size_t i = 0; case_ok(c) && (i < ours.count || i < theirs.count); i++)
        if (!text_equal(line_at(&ours, i), line_at(&theirs, i)))
            bench_fail(c, "it returns %s, but %s returns %s", line_at(&ours, i), author,
                       line_at(&theirs, i));
}

void returns_check_description(BenchCase *c)
{
    if (!c->returns.description)
        return;
    const BenchCase *common = c->common;
    if (common->standard.description)
        compare_descriptions(c, common->standard.description, common->standard.author);
    const char *first = !common->match.is_comparable ? NULL
                        : common == common->first    ? exchange_take_text(c, TOPIC_RESULTS)
                                                     : common->first->standard.description;
    if (first)
        compare_descriptions(c, first, "the first side");
}

void returns_share_description(BenchCase *c)
{
    if (!c->returns.description || c->common->standard.description)
        return;
    c->common->standard = (ResultStandard){c->returns.description, c->variant->name};
    exchange_give_text(c, TOPIC_RESULTS, c->returns.description);
}
