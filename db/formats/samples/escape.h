/* Any text as a CSV cell that comes back byte for byte, and that no spreadsheet takes for a
 * formula. A byte that would not is written \x3d; ordinary text stays as it is. */
#ifndef DB_FORMATS_SAMPLES_ESCAPE_H
#define DB_FORMATS_SAMPLES_ESCAPE_H

#include "common/base/text.h"

/* Adds `text`, also escaping any of the `reserved` characters. What it adds is never empty. */
void escape_add(Text *cell, const char *text, const char *reserved);
const char *escape_undo(Arena *arena, const char *cell);

#endif
