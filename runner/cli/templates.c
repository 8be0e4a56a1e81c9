#include "runner/cli/templates.h"

#include "common/base/text.h"

static const unsigned char cuda_template[] = {
#include "runner/cli/templates/cuda.cu.inc"
};
static const unsigned char host_template[] = {
#include "runner/cli/templates/host.c.inc"
};

bool option_template(UNUSED Arena *arena, const char *text, void *field, Error *error)
{
    int is_host = 0;
    if (!option_choose(text, TEXTS("cuda", "host"), &is_host, error))
        return false;
    *(const char **)field = (const char *)(is_host ? host_template : cuda_template);
    return true;
}
