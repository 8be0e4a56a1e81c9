/* Each device's number, and its clock against the host's. One thread at a time may call this. */
#ifndef RUNNER_TRACE_BACKENDS_OPENCL_CLOCKS_H
#define RUNNER_TRACE_BACKENDS_OPENCL_CLOCKS_H

#include "common/model/kernel_record.h"
#include "runner/trace/backends/opencl/drivers.h"
#include "runner/trace/device_clock.h"

/* Gives a record its device and its times, from the event of a command that is complete. A device
 * that is new is told of first. False if the event has no times. */
bool clocks_time_record(KernelRecord *record, cl_device_id device, cl_event event, CallTimes call);

#endif
