/* Notices a variant that changes a setting of the device, and so perhaps its rivals' times. */
#ifndef RUNNER_WORKER_CHECK_SETTINGS_H
#define RUNNER_WORKER_CHECK_SETTINGS_H

#include "runner/worker/variant_run.h"

/* Brings `known` up to date. Any change is laid at the door of each of these variants. */
void settings_watch(Device *device, DeviceSettings *known, const VariantRuns *suspects);

#endif
