/* A case's kernels in the form that the database, JSON and CSV give them: as attributes. "kernels"
 * counts the launches of one call, "kernel.1" names the first kernel, and "kernel.1.registers" is
 * one of its facts. A traced kernel's keys have no prefix. */
#ifndef COMMON_MODEL_KERNEL_ATTRIBUTES_H
#define COMMON_MODEL_KERNEL_ATTRIBUTES_H

#include "common/model/results.h"

/* The case's own attributes, and then those of its kernels. */
Properties kernel_attributes_add(Arena *arena, const Case *c);

/* Moves what that added back into the case's kernels. What it would not have written stays. */
void kernel_attributes_take(Arena *arena, Case *c);

#endif
