/* The fields of a buffer's elements. A plain number has one, with no name; a struct has several,
 * which are drawn and compared each by itself, and padding, which is neither. */
#ifndef RUNNER_WORKER_ELEMENTS_FIELDS_H
#define RUNNER_WORKER_ELEMENTS_FIELDS_H

#include "common/base/list.h"
#include "runner/worker/elements/distributions.h"

enum { MOST_FIELDS = 64 };

typedef struct {
    const char *name; /* as it follows an element in C, as in ".x"; or empty */
    BenchType type;
    BenchType precision; /* which sets the default tolerance */
    size_t offset, count;
    Distribution distribution;
} Field;

typedef struct {
    size_t size;
    LIST(Field) fields;
} Layout;

Layout layout_of_number(Arena *arena, BenchType type, BenchType precision);
void layout_fill(const Layout *layout, void *elements, size_t count, uint64_t seed);

/* The field's numbers in `count` elements, side by side: in `scratch`, unless they are already. */
const void *field_gather(Arena *scratch, const Layout *layout, const Field *field,
                         const void *elements, size_t count);
/* Where the number at `index` among those is, as in "[3].position[1]". */
const char *field_describe_place(Arena *arena, const Field *field, size_t index);

#endif
