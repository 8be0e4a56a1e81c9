/* Allocation that cannot fail, and arenas: objects with one lifetime, freed by one call. */
#ifndef COMMON_BASE_MEMORY_H
#define COMMON_BASE_MEMORY_H

#include "common/base/macros.h"

#include <stdarg.h>
#include <stddef.h>

/* Zeroed heap memory. Running out ends the program with exit code 3, so this is for bookkeeping:
 * memory whose size a user chooses, such as a benchmark's buffers, must be asked for politely. */
void *memory_new(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));

/* Not thread-safe: give each thread its own. */
typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);

/* Zeroed, and aligned for any type. */
void *arena_array(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
#define ARENA_NEW(arena, Type) ((Type *)arena_array(arena, 1, sizeof(Type)))

/* A copy of `text`, or NULL if it is NULL. */
char *arena_text(Arena *arena, const char *text);
char *arena_slice(Arena *arena, const char *text, size_t length);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vformat(Arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

#endif
