#include "runner/cli/templates.h"

#include "common/base/text.h"

static const unsigned char cuda_template[] = {
#include "runner/cli/templates/cuda.cu.inc"
};
static const unsigned char host_template[] = {
#include "runner/cli/templates/host.c.inc"
};
static const unsigned char cuda_cpp_template[] = {
#include "runner/cli/templates/cuda-cpp.cu.inc"
};
static const unsigned char host_cpp_template[] = {
#include "runner/cli/templates/host-cpp.cpp.inc"
};
static const unsigned char python_template[] = {
#include "runner/cli/templates/python.py.inc"
};

bool option_template(UNUSED Arena *arena, const char *text, void *field, Error *error)
{
    static const unsigned char *const texts[] = {cuda_template, host_template, cuda_cpp_template,
                                                 host_cpp_template, python_template};
    int index = 0;
    if (!option_choose(text, TEXTS("cuda", "host", "cuda-cpp", "host-cpp", "python"), &index,
                       error))
        return false;
    *(const char **)field = (const char *)texts[index];
    return true;
}
