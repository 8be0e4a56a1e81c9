/* Any text as a file of convolutions. A refusal must say why, and whatever is accepted must be safe
 * for the reference to walk. */
#include "kernels/cudnn/reference.h"
#include "kernels/cudnn/textproto/entries.h"

#include <limits.h>
#include <stdlib.h>

enum { LARGEST_WALKED = 4096 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Each tensor gets exactly its span, so that the sanitizer sees an offset beyond it. */
static void walk(const Convolution *convolution)
{
    void *data[OPERANDS];
    for (Operand i = 0; i < OPERANDS; i++) {
        const Tensor *tensor = &convolution->tensors[i];
        data[i] = calloc((size_t)tensor_span(tensor), type_facts[tensor->type].bytes);
    }
    Reference reference;
    reference_compute(&reference, convolution, (const void *const *)data, 1);
    const Tensor *result = &convolution->tensors[convolution_result(convolution)];
    if ((double)reference.probes[reference.count - 1].offset != tensor_span(result) - 1)
        abort();
    for (Operand i = 0; i < OPERANDS; i++)
        free(data[i]);
}

static void try_entry(const Convolution *convolution)
{
    bool is_small = true;
    for (Operand i = 0; i < OPERANDS; i++) {
        const Tensor *tensor = &convolution->tensors[i];
        if (tensor_span(tensor) < tensor_elements(tensor) || tensor_span(tensor) > INT_MAX)
            abort();
        is_small &= tensor_span(tensor) <= LARGEST_WALKED;
    }
    if (is_small)
        walk(convolution);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Mistake mistake = {0};
    Entry *entries = entries_parse((const char *)data, size, &mistake);
    if (!entries == !*mistake.message)
        abort();
    for (const Entry *entry = entries; entry; entry = entry->next)
        try_entry(&entry->convolution);
    entries_free(entries);
    return 0;
}
