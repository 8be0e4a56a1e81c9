/* Puts a device's times on the host's clock, for a back end whose driver does not. */
#ifndef RUNNER_TRACE_DEVICE_CLOCK_H
#define RUNNER_TRACE_DEVICE_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool is_known;
    int64_t offset; /* the host's clock, less the device's */
} DeviceClock;

/* The host's clock just before a call, and just after it. All times are in nanoseconds. */
typedef struct {
    uint64_t before, after;
} CallTimes;

/* The device's, for the command that the call has queued. */
typedef struct {
    uint64_t queued, start;
} CommandTimes;

/* Gives the command's start on the host's clock. It was complete by `now`. */
uint64_t device_clock_place(DeviceClock *clock, CallTimes call, CommandTimes command, uint64_t now);

#endif
