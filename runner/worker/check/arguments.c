#include "runner/worker/check/arguments.h"

#include "runner/worker/check/checking.h"
#include "runner/worker/check/exchange.h"
#include "runner/worker/check/storage.h"

/* Without pointers, so that it can travel between processes. */
typedef struct {
    size_t count;
    struct {
        uint64_t name;
        BenchRole role;
    } items[MOST_BUFFERS];
} Roles;

/* In every build that shares the storage. */
static void set_role(const VariantRuns *variants, Storage *storage, BenchRole role)
{
    storage->is_role_known = true;
    LIST_EACH (c, variants)
        LIST_EACH (buffer, &(*c)->buffers)
            if ((*buffer)->storage == storage)
                (*buffer)->role = role;
}

static bool take_roles(const VariantRuns *variants)
{
    BenchCase *c = variants->items[0];
    Roles roles;
    if (!c->common->match.is_comparable ||
        !exchange_take_bytes(c, TOPIC_ROLES, &roles, sizeof roles))
        return false;
    LIST_EACH (buffer, &c->buffers)
        for (size_t i = 0; i < roles.count; i++)
            if (roles.items[i].name == hash_text((*buffer)->name))
                set_role(variants, (*buffer)->storage, roles.items[i].role);
    return true;
}

static void give_roles(BenchCase *c)
{
    Roles roles = {0};
    LIST_EACH (buffer, &c->buffers) {
        if (!(*buffer)->is_returned) {
            roles.items[roles.count].name = hash_text((*buffer)->name);
            roles.items[roles.count++].role = (*buffer)->role;
        }
    }
    exchange_give_bytes(c, TOPIC_ROLES, &roles, sizeof roles);
}

static bool is_unknown(const Buffer *buffer)
{
    return !buffer->is_returned && !buffer->storage->is_role_known;
}

static bool is_in_out(const Buffer *buffer)
{
    return buffer->role == BENCH_INOUT;
}

static bool has_any(const BenchCase *c, BufferTest *test)
{
    LIST_EACH (buffer, &c->buffers)
        if (test(*buffer))
            return true;
    return false;
}

static void find_altered(const VariantRuns *variants, BenchCase *c)
{
    case_enter(c, STEP_RUN);
    storage_upload(c);
    case_run(c);
    case_enter(c, STEP_CHECK);
    LIST_EACH (buffer, &c->buffers)
        if (case_ok(c) && is_unknown(*buffer))
            set_role(variants, (*buffer)->storage,
                     storage_find_alteration(c, *buffer) < (*buffer)->count ? BENCH_INOUT
                                                                            : BENCH_INPUT);
    storage_forget_altered_inputs(c);
}

static uint64_t checksum_after_call(BenchCase *c)
{
    case_run(c);
    return storage_checksum(c, is_in_out);
}

/* Poison comes last, since what reads it may well crash: a call that changes nothing when it is
 * repeated is less likely to. */
static bool only_writes(BenchCase *c)
{
    Device *device = c->worker->device;
    case_enter(c, STEP_RUN);
    storage_upload(c);
    uint64_t right = checksum_after_call(c);
    if (!case_ok(c) || checksum_after_call(c) != right)
        return false;
    LIST_EACH (buffer, &c->buffers)
        if (is_in_out(*buffer))
            device->operations->fill(device, (*buffer)->storage->memory, BENCH_POISON,
                                     (*buffer)->bytes);
    device->operations->wait(device, BENCH_SYNC_STREAM);
    bool is_right = case_ok(c) && checksum_after_call(c) == right && case_ok(c);
    case_clear_failure(c); /* it may fail on poison in what it reads */
    storage_forget_altered_inputs(c);
    return is_right;
}

static bool do_all_only_write(const VariantRuns *variants)
{
    bool do_all = true;
    for (size_t i = 0; do_all && i < variants->count; i++) {
        BenchCase *c = variants->items[i];
        if (case_ok(c) && has_any(c, is_in_out))
            do_all = case_attempt(c, ATTEMPT_POISON) && only_writes(c);
    }
    case_attempt(variants->items[0], ATTEMPT_NONE);
    return do_all;
}

static void restore_and_reset(BenchCase *c)
{
    bench_restore(c);
    case_functions(c)->reset(c);
}

static void apply_roles(BenchCase *c, bool are_only_written)
{
    LIST_EACH (each, &c->buffers) {
        Buffer *buffer = *each;
        if (is_in_out(buffer) && are_only_written)
            buffer->role = BENCH_OUTPUT;
        if (is_in_out(buffer))
            c->reset = restore_and_reset;
        if (buffer->role == BENCH_OUTPUT) {
            buffer_free_copy(c, buffer, buffer->initial);
            buffer->initial = NULL;
        }
    }
}

void arguments_find_roles(const VariantRuns *variants)
{
    bool were_given = take_roles(variants);
    LIST_EACH (c, variants)
        if (case_ok(*c) && has_any(*c, is_unknown))
            find_altered(variants, *c);
    bool are_only_written = !were_given && do_all_only_write(variants);
    LIST_EACH (c, variants)
        apply_roles(*c, are_only_written);
    if (!has_any(variants->items[0], is_unknown))
        give_roles(variants->items[0]);
}
