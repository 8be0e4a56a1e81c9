/* The host as a device: its stream is a second thread's queue, its clock the monotonic clock. */
#ifndef RUNNER_DEVICES_HOST_HOST_H
#define RUNNER_DEVICES_HOST_HOST_H

#include "runner/devices/device.h"

DeviceEntry host_device_open;

#endif
