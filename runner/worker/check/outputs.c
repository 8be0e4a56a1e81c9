#include "runner/worker/check/outputs.h"

#include "common/base/units.h"
#include "runner/worker/check/storage.h"
#include "runner/worker/elements/bulk.h"

#include <math.h>
#include <string.h>

/* A tolerance was chosen for the timed inputs, and on others a sum may come out near zero. A result
 * that is merely old is wrong by far more than this. */
static const double FRESH_INPUT_SLACK = 8;

typedef struct {
    BenchCase *c;
    const Buffer *buffer;
    const Field *field;
    Standard standard;
    double fraction; /* the tolerance */
} FieldCheck;

static double or_default(const Field *field, double declared)
{
    return isnan(declared) ? element_default_tolerance(field->precision) : declared;
}

static double choose_tolerance(const BenchCase *c, const Field *field, Standard standard)
{
    double fraction = or_default(field, c->tolerance);
    /* A variant that has its own tolerance has it in both builds, and the first's is not known. */
    if (standard.is_other_build && fraction == or_default(field, c->common->tolerance))
        fraction = fmin(fraction, or_default(field, c->common->match.tolerance));
    /* Two outputs that are each within the tolerance of a reference may be twice that apart. */
    return fraction * (standard.is_inexact ? 2 : 1) *
           (c->common->draw.number ? FRESH_INPUT_SLACK : 1);
}

static Figure spell(BenchType type, const void *number)
{
    double value = element_value(type, number, 0);
    return format_figure("%.*g", type == BENCH_F64 || !element_is_real(type) ? 17 : 8,
                         isnan(value) ? NAN : value);
}

/* A near miss may be rounding. */
static Figure mention_tolerance(const FieldCheck *check, const void *got, const void *right)
{
    static const double NEAR = 0.1;
    BenchType type = check->field->type;
    double ratio = element_value(type, got, 0) / element_value(type, right, 0);
    return element_is_real(type) && fabs(ratio - 1) < NEAR
               ? format_figure(", and the tolerance is %.3g", check->fraction)
               : (Figure){""};
}

static void fail_mismatch(const FieldCheck *check, size_t index, const void *got, const void *right)
{
    BenchCase *c = check->c;
    BenchType type = check->field->type;
    const char *name = check->buffer->name;
    const char *place = field_describe_place(c->scratch->arena, check->field, index);
    if (check->buffer->role == BENCH_OUTPUT && bytes_are_poison(got, element_size(type)))
        bench_fail(c, "%s%s was never written", name, place);
    else if (!check->standard.elements)
        bench_fail(c, "%s%s is NaN", name, place);
    else
        bench_fail(c, "%s%s is %s, but %s has %s%s", name, place, spell(type, got).text,
                   check->standard.name, spell(type, right).text,
                   mention_tolerance(check, got, right).text);
}

static void record_error(const FieldCheck *check, double absolute, double relative)
{
    OutputError *error = &check->c->result.error;
    if (check->standard.gives_error) {
        error->max_abs = fmax(error->max_abs, absolute);
        error->max_rel = fmax(error->max_rel, relative);
    }
}

/* `wanted` has all of the field's numbers. */
static double find_floor(const FieldCheck *check, const void *wanted)
{
    const Buffer *buffer = check->buffer;
    const Field *field = check->field;
    double *timed = &buffer->storage->timed_magnitudes[field - buffer->layout.fields.items];
    double magnitude =
        elements_mean_magnitude(field->type, wanted, buffer->count * field->count, INFINITY);
    if (!check->c->common->draw.number)
        *timed = magnitude;
    return fmax(magnitude, *timed);
}

/* Of `count` numbers from `first` on. The floor is NAN until it is needed: it takes a pass of its
 * own, and equal outputs do without. */
static void compare_piece(const FieldCheck *check, const char *got, const char *wanted,
                          size_t first, size_t count, double *floor)
{
    BenchType type = check->field->type;
    size_t size = element_size(type);
    const char *right = wanted ? wanted + first * size : got;
    bool has_floor = !isnan(*floor), gives_error = check->standard.gives_error;
    Tolerance tolerance = {check->fraction, has_floor ? *floor : 0};
    Agreement found = bulk_compare(type, got, right, count, tolerance, has_floor && gives_error);
    if (found.reals_differ && !has_floor) {
        tolerance.floor = *floor = find_floor(check, wanted);
        found = bulk_compare(type, got, right, count, tolerance, gives_error);
    }
    size_t i = found.first_mismatch;
    if (i < count)
        fail_mismatch(check, first + i, got + i * size, right + i * size);
    else
        record_error(check, found.error.max_abs, found.error.max_rel);
}

static void compare_from_host(const FieldCheck *check)
{
    BenchCase *c = check->c;
    const Buffer *buffer = check->buffer;
    const Field *field = check->field;
    Arena *scratch = arena_new();
    const void *piece, *wanted = check->standard.elements;
    if (wanted)
        wanted = field_gather(scratch, &buffer->layout, field, wanted, buffer->count);
    double floor = NAN;
    for (size_t first = 0, count;
         case_ok(c) && (count = bench_read(c, buffer->name, first, SIZE_MAX, &piece));
         first += count) {
        case_enter(c, STEP_CHECK);
        compare_piece(check, field_gather(scratch, &buffer->layout, field, piece, count), wanted,
                      first * field->count, count * field->count, &floor);
    }
    arena_free(scratch);
}

typedef union {
    uint64_t u64;
    uint32_t u32;
    uint16_t u16;
    double f64;
    float f32;
} Number;

static Number fetch_number(Device *device, size_t size, const void *numbers, size_t index)
{
    Number number = {0};
    memcpy(&number, device->operations->view(device, (const char *)numbers + index * size, size),
           size);
    return number;
}

/* Of a function's array, which holds plain numbers. */
static void compare_on_device(const FieldCheck *check)
{
    BenchCase *c = check->c;
    const Buffer *buffer = check->buffer;
    Storage *storage = buffer->storage;
    const void *wanted = check->standard.elements ? check->standard.elements : storage->memory;
    Discrepancy found = storage_compare(c, buffer, storage->memory, wanted, check->fraction);
    size_t index = found.first_mismatch, size = buffer->layout.size;
    if (!c->common->draw.number && check->standard.elements)
        storage->timed_magnitudes[0] = found.mean_magnitude;
    if (index < buffer->count) {
        Number got = fetch_number(c->worker->device, size, storage->memory, index);
        Number right = fetch_number(c->worker->device, size, wanted, index);
        fail_mismatch(check, index, &got, &right);
    } else {
        record_error(check, found.max_abs, found.max_rel);
    }
}

void output_compare(BenchCase *c, const Buffer *buffer, Standard standard)
{
    LIST_EACH (field, &buffer->layout.fields)
        if (case_ok(c) && (standard.elements || element_is_real(field->type)))
            (standard.is_on_device ? compare_on_device : compare_from_host)(
                &(FieldCheck){c, buffer, field, standard, choose_tolerance(c, field, standard)});
    c->result.error.is_known |= standard.gives_error && case_ok(c);
}
