#include "runner/worker/check/buffer_match.h"

#include "common/base/digest.h"
#include "runner/worker/check/exchange.h"

#include <stdio.h>

/* A case's buffers, without pointers, so that it can travel between processes. */
typedef struct {
    double tolerance;
    bool has_check;
    size_t count;
    struct Trait {
        char name[LONGEST_BUFFER_NAME + 1];
        BenchRole role;
        Digest identity; /* equal for buffers that agree in shape and first contents */
    } buffers[MOST_BUFFERS];
} Portrait;
typedef struct Trait Trait;

/* Within a process, buffers that agree have been given one storage, and that is quicker to see. */
static void portray(const BenchCase *common, bool by_contents, Portrait *portrait)
{
    portrait->tolerance = common->tolerance;
    portrait->has_check = common->point->bench->check;
    LIST_EACH (each, &common->buffers) {
        const Buffer *buffer = *each;
        Trait *trait = &portrait->buffers[portrait->count++];
        snprintf(trait->name, sizeof trait->name, "%s", buffer->name);
        trait->role = buffer->role;
        if (!by_contents) {
            trait->identity = (Digest){{(uintptr_t)buffer->storage}};
            continue;
        }
        trait->identity = buffer_shape(buffer);
        if (buffer->initial)
            digest_add(&trait->identity, buffer->initial, buffer->bytes);
    }
}

static const Trait *find_trait(const Portrait *portrait, const char *name)
{
    for (size_t i = 0; i < portrait->count; i++)
        if (text_equal(portrait->buffers[i].name, name))
            return &portrait->buffers[i];
    return NULL;
}

static void relate(BenchCase *common, const Portrait *ours, const Portrait *theirs)
{
    common->kin = (Kin){.is_comparable = !theirs->has_check, .tolerance = theirs->tolerance};
    for (const Trait *trait = ours->buffers; trait < ours->buffers + ours->count; trait++) {
        const Trait *twin = find_trait(theirs, trait->name);
        if (!twin) {
            bench_note(common, "the buffer %s is not in the first build", trait->name);
        } else if (!digest_equal(trait->identity, twin->identity)) {
            bool matters = trait->role != BENCH_SCRATCH && !theirs->has_check;
            bench_note(common, "the buffer %s differs between the builds, so %s", trait->name,
                       matters ? "their outputs were not compared" : "it is not shared");
            common->kin.is_comparable &= !matters;
        }
    }
    for (const Trait *trait = theirs->buffers; trait < theirs->buffers + theirs->count; trait++)
        if (!find_trait(ours, trait->name))
            bench_note(common, "the %s %s is only in the first build",
                       trait->role == BENCH_OUTPUT || trait->role == BENCH_INOUT ? "output"
                                                                                 : "buffer",
                       trait->name);
}

void kinship_find(BenchCase *common, const BenchCase *first)
{
    const Exchange *exchange = &common->worker->request->exchange;
    if (!exchange->folder && (first == common || !first->entries || !contender_ok(first)))
        return;
    Portrait *ours = ARENA_NEW(common->scratch->arena, Portrait);
    Portrait *theirs = ARENA_NEW(common->scratch->arena, Portrait);
    portray(common, exchange->folder, ours);
    if (!exchange->folder)
        portray(first, false, theirs);
    else if (exchange->is_giver)
        exchange_give_bytes(common, ours, sizeof *ours);
    if (!exchange->folder || exchange_take_bytes(common, theirs, sizeof *theirs))
        relate(common, ours, theirs);
}
