/* The host as a device: its stream is a second thread's queue, its clock the monotonic clock. */
#ifndef RUNNER_WORKER_HOST_DEVICE_H
#define RUNNER_WORKER_HOST_DEVICE_H

#include "runner/device.h"

DeviceEntry host_device_open;

#endif
