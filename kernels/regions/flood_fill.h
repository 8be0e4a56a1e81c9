/* The reference. It shares no idea with the variants, and so is unlikely to share a mistake. */
#ifndef FLOOD_FILL_H
#define FLOOD_FILL_H

#include <bench.h>

BenchStep regions_flood_fill;

#endif
