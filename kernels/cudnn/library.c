#include "library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

/* These last as long as the process: a handle takes far longer to make than a case to measure. */
static Cudnn loaded;
const Cudnn *const cudnn = &loaded;

static bool load_functions(void)
{
    char name[32];
    snprintf(name, sizeof name, "libcudnn.so.%d", CUDNN_MAJOR);
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    bool ok = library;
#define FIND(name) ok = ok && (*(void **)&loaded.name = dlsym(library, "cudnn" #name));
    CUDNN_FUNCTIONS(FIND)
#undef FIND
    return ok;
}

bool library_open(BenchCase *c)
{
    if (!loaded.handle && !load_functions()) {
        bench_skip(c, "cannot load cuDNN (%s): put its folder in LD_LIBRARY_PATH", dlerror());
        return false;
    }
    size_t version = cudnn->GetVersion();
    bench_library(c, "cudnn", "%zu.%zu.%zu", version / 10000, version / 100 % 100, version % 100);
    return (loaded.handle || library_ok(c, cudnn->Create(&loaded.handle), "a handle")) &&
           library_ok(c, cudnn->SetStream(loaded.handle, bench_stream(c)), "the stream");
}

bool library_ok(BenchCase *c, cudnnStatus_t status, const char *what)
{
    if (status == CUDNN_STATUS_SUCCESS)
        return true;
    char detail[400] = "";
    cudnn->GetLastErrorString(detail, sizeof detail);
    detail[strcspn(detail, "\n")] = '\0';
    const char *name = cudnn->GetErrorString(status);
    if (CUDNN_STATUS_CATEGORY(status) == CUDNN_STATUS_NOT_SUPPORTED)
        bench_skip(c, "cuDNN does not support %s: %s", what, *detail ? detail : name);
    else
        bench_fail(c, "cuDNN gave %s for %s%s%s", name, what, *detail ? ": " : "", detail);
    return false;
}

cudnnDataType_t library_type(Type type)
{
    static const cudnnDataType_t types[] = {
        [TYPE_FLOAT] = CUDNN_DATA_FLOAT,   [TYPE_DOUBLE] = CUDNN_DATA_DOUBLE,
        [TYPE_HALF] = CUDNN_DATA_HALF,     [TYPE_BFLOAT16] = CUDNN_DATA_BFLOAT16,
        [TYPE_INT8] = CUDNN_DATA_INT8,     [TYPE_INT32] = CUDNN_DATA_INT32,
        [TYPE_INT8X4] = CUDNN_DATA_INT8x4,
    };
    return types[type];
}

cudnnTensorFormat_t library_format(Layout layout)
{
    return layout == LAYOUT_VECT_C ? CUDNN_TENSOR_NCHW_VECT_C
           : layout == LAYOUT_NHWC ? CUDNN_TENSOR_NHWC
                                   : CUDNN_TENSOR_NCHW;
}

/* By its format where it has one, so that cuDNN works out the strides apart from the reference. */
cudnnStatus_t library_describe(const Tensor *tensor, cudnnTensorDescriptor_t *descriptor)
{
    cudnnStatus_t status = cudnn->CreateTensorDescriptor(descriptor);
    cudnnDataType_t type = library_type(tensor->type);
    if (status != CUDNN_STATUS_SUCCESS)
        return status;
    if (tensor->layout == LAYOUT_STRIDED)
        return cudnn->SetTensorNdDescriptor(*descriptor, type, tensor->rank, tensor->size,
                                            tensor->stride);
    return cudnn->SetTensorNdDescriptorEx(*descriptor, library_format(tensor->layout), type,
                                          tensor->rank, tensor->size);
}

Factor library_factor(Type type, double value)
{
    return type == TYPE_DOUBLE ? (Factor){.as_double = value} : (Factor){.as_float = (float)value};
}
