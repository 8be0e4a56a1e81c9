/* One thing that a GPU did, as a traced process reports it to bench-trace. */
#ifndef RUNNER_TRACE_ACTIVITY_H
#define RUNNER_TRACE_ACTIVITY_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    ACTIVITY_KERNEL,
    ACTIVITY_COPY,
    ACTIVITY_MEMSET,
    ACTIVITY_DEVICE, /* no work: it only gives `device` its name */
} ActivityKind;
enum { ACTIVITY_KINDS = ACTIVITY_DEVICE + 1 };

/* The size of the work. It has no padding, and so can be compared as bytes. */
typedef struct {
    uint64_t bytes; /* of a copy or a memset; the rest is a kernel's */
    uint32_t grid[3], block[3];
    uint32_t shared_bytes, registers;
} Shape;

/* Its name, which for a kernel is the symbol, travels beside it. */
typedef struct {
    uint64_t start, end; /* nanoseconds on the real-time clock */
    Shape shape;
    uint32_t device, stream;
    ActivityKind kind;
    bool is_pageable; /* a copy, from or to host memory that is not pinned */
} Activity;

#endif
