/* Finds the plug-ins, which lie beside the worker's library, whichever program hosts that. */
#ifndef RUNNER_DEVICES_PLUGIN_H
#define RUNNER_DEVICES_PLUGIN_H

#include "common/base/memory.h"

const char *plugin_path(Arena *arena, const char *name);

#endif
