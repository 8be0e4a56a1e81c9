#include "runner/worker/exchange.h"

#include "common/digest.h"
#include "runner/worker/elements.h"
#include "runner/worker/host_memory.h"

#include <stdio.h>
#include <unistd.h>

static void add_shape(Digest *digest, const Buffer *buffer)
{
    digest_add_text(digest, buffer->name);
    digest_add(digest, (size_t[]){buffer->type, buffer->role, buffer->count}, 3 * sizeof(size_t));
}

static const char *path_for(const BenchCase *c, const Buffer *buffer)
{
    Digest name = {0};
    digest_add_text(&name, c->point->name);
    add_shape(&name, buffer);
    LIST_EACH (input, &c->buffers) {
        if (buffer_is_read(*input)) {
            add_shape(&name, *input);
            digest_add(&name, (*input)->initial, (*input)->bytes);
        }
    }
    return arena_format(c->scratch->arena, "%s/output-%s", c->worker->request->exchange.folder,
                        digest_text(name).text);
}

static bool write_buffer(BenchCase *c, const Buffer *buffer, const char *path)
{
    FILE *file = fopen(path, "we");
    if (!file)
        return false;
    const void *piece;
    bool ok = true;
    for (size_t first = 0, count;
         ok && (count = bench_read(c, buffer->name, first, SIZE_MAX, &piece)); first += count) {
        contender_enter(c, STEP_CHECK);
        ok = fwrite(piece, element_size(buffer->type), count, file) == count;
    }
    return fclose(file) == 0 && ok;
}

bool exchange_give(BenchCase *c, const Buffer *buffer)
{
    const Exchange *exchange = &c->worker->request->exchange;
    if (!exchange->folder || !exchange->is_giver)
        return false;
    const char *path = path_for(c, buffer);
    const char *draft = arena_format(c->scratch->arena, "%s.draft", path);
    if (access(path, F_OK) == 0 || (write_buffer(c, buffer, draft) && rename(draft, path) == 0))
        return true;
    unlink(draft);
    bench_note(c, "its outputs were not compared with the other side's: TMPDIR has no room");
    return false;
}

void *exchange_take(BenchCase *c, const Buffer *buffer)
{
    const Exchange *exchange = &c->worker->request->exchange;
    FILE *file = exchange->folder && !exchange->is_giver ? fopen(path_for(c, buffer), "re") : NULL;
    if (!file)
        return NULL;
    void *output = buffer_host_memory(c, buffer);
    bool is_whole = fread(output, 1, buffer->bytes, file) == buffer->bytes;
    fclose(file);
    if (is_whole)
        return output;
    host_memory_free(output, buffer->bytes);
    return NULL;
}
