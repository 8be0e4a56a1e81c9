#include "runner/cli/benchmark_out.h"

#include "common/base/text.h"
#include "common/cli/notice.h"
#include "common/system/files.h"
#include "compare/explain/differences.h"
#include "db/formats/export.h"

#define CANNOT_WRITE "--benchmark_out: cannot write %s"

bool benchmark_out_check(Arena *arena, const char *path, Error *error)
{
    return path_is_writable(arena, path) || error_system(error, CANNOT_WRITE, path);
}

/* The format has one text for each case, where nvidia_libs_test puts its algorithm. */
static void label_case(Run *run, Case *c)
{
    Text label = text_new(run->arena);
    LIST_EACH (attribute, &c->attributes) {
        if (attribute_is_telling(attribute->key)) {
            text_separate(&label, " ");
            text_printf(&label, "%s=%s", attribute->key, attribute->value);
        }
    }
    if (label.length && !properties_get(&c->attributes, ATTRIBUTE_LABEL))
        properties_set(run->arena, &c->attributes, ATTRIBUTE_LABEL, label.bytes);
}

bool benchmark_out_write(Arena *arena, const char *path, Run *run, Error *error)
{
    LIST_EACH (c, &run->cases)
        label_case(run, *c);
    FILE *file = fopen(path, "we");
    if (!file)
        return error_system(error, CANNOT_WRITE, path);
    Words warnings = {0};
    bool ok = export_gbench(file, arena, run, &warnings, error), is_whole = !ferror(file);
    LIST_EACH (warning, &warnings)
        notice("warning: %s", *warning);
    return ((fclose(file) == 0 && is_whole) || error_system(error, CANNOT_WRITE, path)) && ok;
}
