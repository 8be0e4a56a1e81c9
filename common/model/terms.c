#include "common/model/terms.h"

#include "common/base/text.h"

const char *const status_names[] = {[STATUS_OK] = "ok",
                                    [STATUS_SKIPPED] = "skipped",
                                    [STATUS_FAILED] = "failed",
                                    [STATUS_WRONG_OUTPUT] = "wrong output"};
const char *const better_names[] = {
    [BETTER_UNKNOWN] = NULL, [BETTER_LOWER] = "lower", [BETTER_HIGHER] = "higher"};

static size_t find_name(const char *const *names, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (text_equal(names[i], name))
            return i;
    return 0;
}

Status status_from_name(const char *name)
{
    return (Status)find_name(status_names, COUNT_OF(status_names), name);
}

Better better_from_name(const char *name)
{
    return (Better)find_name(better_names, COUNT_OF(better_names), name);
}
