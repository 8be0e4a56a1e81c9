/* Reads the settings of a CUDA context that can move another variant's time. */
#ifndef RUNNER_DEVICES_CUDA_SETTINGS_H
#define RUNNER_DEVICES_CUDA_SETTINGS_H

#include "runner/devices/device.h"

DeviceSettings settings_read_cuda(Device *device);

#endif
