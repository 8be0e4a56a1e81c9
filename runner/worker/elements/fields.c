#include "runner/worker/elements/fields.h"

#include "runner/worker/elements/elements.h"

#include <stdlib.h>
#include <string.h>

Layout layout_of_number(Arena *arena, BenchType type, BenchType precision)
{
    Layout layout = {.size = element_size(type)};
    LIST_PUSH(arena, &layout.fields, (Field){"", type, precision, .count = 1});
    return layout;
}

static size_t field_size(const Field *field)
{
    return field->count * element_size(field->type);
}

static void copy_strided(char *to, size_t to_stride, const char *from, size_t from_stride,
                         size_t size, size_t count)
{
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * to_stride, from + i * from_stride, size);
}

void layout_fill(const Layout *layout, void *elements, size_t count, uint64_t seed)
{
    LIST_EACH (field, &layout->fields) {
        size_t size = field_size(field);
        void *numbers = size == layout->size ? elements : memory_new(count, size);
        distribution_fill(field->distribution, field->type, numbers, count * field->count,
                          &(Random){seed + field->offset});
        if (numbers != elements) {
            copy_strided((char *)elements + field->offset, layout->size, numbers, size, size,
                         count);
            free(numbers);
        }
    }
}

const void *field_gather(Arena *scratch, const Layout *layout, const Field *field,
                         const void *elements, size_t count)
{
    size_t size = field_size(field);
    if (size == layout->size)
        return elements;
    char *numbers = arena_array(scratch, count, size);
    copy_strided(numbers, size, (const char *)elements + field->offset, layout->size, size, count);
    return numbers;
}

const char *field_describe_place(Arena *arena, const Field *field, size_t index)
{
    return field->count == 1 ? arena_format(arena, "[%zu]%s", index, field->name)
                             : arena_format(arena, "[%zu]%s[%zu]", index / field->count,
                                            field->name, index % field->count);
}
