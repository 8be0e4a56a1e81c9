/* The CUDA device's operations on graphs. */
#ifndef RUNNER_DEVICES_CUDA_GRAPHS_H
#define RUNNER_DEVICES_CUDA_GRAPHS_H

#include "runner/devices/device.h"

void graph_begin_capture(Device *device);
Capture graph_end_capture(Device *device);
void graph_upload(Device *device);
void graph_launch(Device *device);

#endif
