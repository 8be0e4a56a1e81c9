#include "common/base/memory.h"

#include "common/base/c_locale.h"
#include "common/base/exit.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Under AddressSanitizer each allocation gets a block of its own, so that overruns are seen. */
#if defined(__SANITIZE_ADDRESS__) || defined(ARENA_UNPOOLED)
enum { FIRST_BLOCK_BYTES = 0, BLOCK_BYTES = 0 };
#else
/* Blocks start small and double: zeroing a large one would be most of a scratch arena's cost. */
enum { FIRST_BLOCK_BYTES = 4 * 1024, BLOCK_BYTES = 64 * 1024 };
#endif

typedef struct Block {
    struct Block *next;
    alignas(max_align_t) char bytes[];
} Block;

struct Arena {
    Block *blocks;
    Block *current;    /* the block that small allocations are cut from */
    size_t used, size; /* of that block */
};

static size_t product(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > (size_t)-1 / 2)
        exit_for_lack_of("memory");
    return bytes ? bytes : 1;
}

void *memory_new(size_t count, size_t size)
{
    void *memory = calloc(1, product(count, size));
    if (!memory)
        exit_for_lack_of("memory");
    return memory;
}

void *memory_resize(void *memory, size_t count, size_t size)
{
    void *resized = realloc(memory, product(count, size));
    if (!resized)
        exit_for_lack_of("memory");
    return resized;
}

Arena *arena_new(void)
{
    return memory_new(1, sizeof(Arena));
}

void arena_free(Arena *arena)
{
    if (!arena)
        return;
    for (Block *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    free(arena);
}

static Block *add_block(Arena *arena, size_t bytes)
{
    Block *block = memory_new(1, sizeof(Block) + bytes);
    block->next = arena->blocks;
    arena->blocks = block;
    return block;
}

static void *take(Arena *arena, size_t bytes, size_t alignment)
{
    if (bytes > BLOCK_BYTES / 4)
        return add_block(arena, bytes)->bytes;
    size_t start = (arena->used + alignment - 1) & ~(alignment - 1);
    if (!arena->current || start + bytes > arena->size) {
        size_t size = arena->current ? 2 * arena->size : FIRST_BLOCK_BYTES;
        arena->size = size > BLOCK_BYTES ? BLOCK_BYTES : size < bytes ? bytes : size;
        arena->current = add_block(arena, arena->size);
        start = 0;
    }
    arena->used = start + bytes;
    return arena->current->bytes + start;
}

void *arena_array(Arena *arena, size_t count, size_t size)
{
    return take(arena, product(count, size), alignof(max_align_t));
}

char *arena_slice(Arena *arena, const char *text, size_t length)
{
    return memcpy(take(arena, length + 1, 1), text, length);
}

char *arena_text(Arena *arena, const char *text)
{
    return text ? arena_slice(arena, text, strlen(text)) : NULL;
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments)
{
    char brief[256];
    va_list again;
    va_copy(again, arguments);
    int written = c_vsnprintf(brief, sizeof brief, format, arguments);
    size_t length = written > 0 ? (size_t)written : 0;
    char *text = take(arena, length + 1, 1);
    if (length < sizeof brief)
        memcpy(text, brief, length);
    else
        c_vsnprintf(text, length + 1, format, again);
    va_end(again);
    return text;
}

char *arena_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}
