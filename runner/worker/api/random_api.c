/* The functions of bench.h that choose an input's distribution. */
#include "runner/worker/api/buffer_api.h"
#include "runner/worker/check/elements.h"

#include <math.h>

static Buffer *need_input(BenchCase *c, const char *name)
{
    Buffer *buffer = case_find_buffer(c, name);
    if (c->step != STEP_PREPARE)
        case_misuse(c, "it chooses the distribution of '%s' outside prepare", name);
    if (!buffer || !buffer_is_read(buffer))
        case_misuse(c, "it chooses the distribution of '%s', which is not a declared input", name);
    return buffer;
}

void bench_random_uniform(BenchCase *c, const char *name, double low, double high)
{
    if (!(low < high) || isinf(high - low))
        case_misuse(c, "'%s' cannot be uniform from %g to %g", name, low, high);
    need_input(c, name)->distribution = (Distribution){DISTRIBUTION_UNIFORM, low, high - low};
}

void bench_random_normal(BenchCase *c, const char *name, double mean, double deviation)
{
    if (!isfinite(mean) || !isfinite(deviation) || deviation < 0)
        case_misuse(c, "'%s' cannot have a mean of %g and a deviation of %g", name, mean,
                    deviation);
    need_input(c, name)->distribution = (Distribution){DISTRIBUTION_NORMAL, mean, deviation};
}

void bench_random_full_range(BenchCase *c, const char *name)
{
    need_input(c, name)->distribution = (Distribution){.kind = DISTRIBUTION_FULL_RANGE};
}

void bench_random_unique(BenchCase *c, const char *name)
{
    Buffer *buffer = need_input(c, name);
    if (element_is_real(buffer->type) ||
        (double)buffer->count > ldexp(1, 8 * (int)element_size(buffer->type)))
        case_misuse(c, "'%s' cannot be unique: its type does not have %zu integers", name,
                    buffer->count);
    buffer->distribution = (Distribution){.kind = DISTRIBUTION_UNIQUE};
}

void bench_random_indices(BenchCase *c, const char *name, size_t count)
{
    Buffer *buffer = need_input(c, name);
    if (!count || element_is_real(buffer->type) ||
        count - 1 > element_largest_integer(buffer->type))
        case_misuse(c, "'%s' cannot hold indices into %zu elements", name, count);
    buffer->distribution = (Distribution){DISTRIBUTION_UNIFORM, 0, (double)count};
}
