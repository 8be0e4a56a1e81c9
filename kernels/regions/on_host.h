/* The variants' steps on the host. */
#ifndef ON_HOST_H
#define ON_HOST_H

#include <bench.h>

BenchStep regions_prepare_host, regions_global_on_host, regions_union_find_on_host;

#endif
