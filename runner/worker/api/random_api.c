/* The functions of bench.h that choose an input's distribution. */
#include "runner/worker/api/buffer_api.h"
#include "runner/worker/elements/elements.h"

#include <math.h>
#include <string.h>

/* A field that has been given a distribution. */
typedef struct {
    BenchType type;
    double numbers; /* in the whole buffer */
} Choice;
typedef LIST(Choice) Choices;

/* "x" stands for "x.y" too, and that for "x.y.z" and "x.y[0].z". */
static bool is_named_by(const char *whole_name, const char *name)
{
    return text_starts_with(whole_name, name) && strchr(".[", whole_name[strlen(name)]);
}

static Choices choose(BenchCase *c, const char *name, Distribution distribution)
{
    if (c->step != STEP_PREPARE)
        case_misuse(c, "it chooses the distribution of '%s' outside prepare", name);
    Arena *arena = c->scratch->arena;
    const Buffer *exact = case_find_buffer(c, name);
    Choices chosen = {0};
    LIST_EACH (each, &c->buffers) {
        const Buffer *buffer = *each;
        LIST_EACH (field, &buffer->layout.fields) {
            const char *whole_name = arena_format(arena, "%s%s", buffer->name, field->name);
            if (buffer_is_read(buffer) &&
                (exact ? buffer == exact : is_named_by(whole_name, name))) {
                field->distribution = distribution;
                LIST_PUSH(arena, &chosen,
                          (Choice){field->type, (double)buffer->count * (double)field->count});
            }
        }
    }
    if (!chosen.count)
        case_misuse(
            c,
            "it chooses the distribution of '%s', which is not a declared input or a field of one",
            name);
    return chosen;
}

void bench_random_uniform(BenchCase *c, const char *name, double low, double high)
{
    if (!(low < high) || isinf(high - low))
        case_misuse(c, "'%s' cannot be uniform from %g to %g", name, low, high);
    choose(c, name, (Distribution){DISTRIBUTION_UNIFORM, low, high - low});
}

void bench_random_normal(BenchCase *c, const char *name, double mean, double deviation)
{
    if (!isfinite(mean) || !isfinite(deviation) || deviation < 0)
        case_misuse(c, "'%s' cannot have a mean of %g and a deviation of %g", name, mean,
                    deviation);
    choose(c, name, (Distribution){DISTRIBUTION_NORMAL, mean, deviation});
}

void bench_random_full_range(BenchCase *c, const char *name)
{
    choose(c, name, (Distribution){.kind = DISTRIBUTION_FULL_RANGE});
}

void bench_random_unique(BenchCase *c, const char *name)
{
    Choices chosen = choose(c, name, (Distribution){.kind = DISTRIBUTION_UNIQUE});
    LIST_EACH (each, &chosen)
        if (element_is_real(each->type) || each->type == BENCH_BOOL ||
            each->numbers > ldexp(1, 8 * (int)element_size(each->type)))
            case_misuse(c, "'%s' cannot be unique: its type does not have %.0f integers", name,
                        each->numbers);
}

void bench_random_indices(BenchCase *c, const char *name, size_t count)
{
    Choices chosen = choose(c, name, (Distribution){DISTRIBUTION_UNIFORM, 0, (double)count});
    LIST_EACH (each, &chosen)
        if (!count || element_is_real(each->type) ||
            count - 1 > element_largest_integer(each->type))
            case_misuse(c, "'%s' cannot hold indices into %zu elements", name, count);
}
