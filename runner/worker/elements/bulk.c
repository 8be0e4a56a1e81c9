#include "runner/worker/elements/bulk.h"

#include "common/system/parallel.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* More threads than this only wait for memory. A piece of bytes is a huge page, and a piece of
 * numbers is a small part of what the device shows at a time. */
enum { MOST_THREADS = 12, PIECE_BYTES = 2 << 20, PIECE_NUMBERS = 1 << 17 };

typedef struct {
    size_t count, piece;
    PieceWork *work;
    void *context;
} Pieces;

static size_t count_pieces(size_t count, size_t piece)
{
    return (count + piece - 1) / piece;
}

static void do_piece(void *context, size_t index)
{
    const Pieces *pieces = context;
    size_t first = index * pieces->piece, left = pieces->count - first;
    pieces->work(pieces->context, first, left < pieces->piece ? left : pieces->piece);
}

void bulk_for(size_t count, size_t piece, PieceWork *work, void *context)
{
    size_t cores = parallel_count_cores();
    parallel_for(count_pieces(count, piece), cores < MOST_THREADS ? cores : MOST_THREADS, do_piece,
                 &(Pieces){count, piece, work, context});
}

typedef struct {
    char *to;
    const char *from; /* or NULL, for `byte` throughout */
    int byte;
} Writing;

static void write_piece(void *context, size_t first, size_t count)
{
    const Writing *writing = context;
    if (writing->from)
        memcpy(writing->to + first, writing->from + first, count);
    else
        memset(writing->to + first, writing->byte, count);
}

void bulk_copy(void *to, const void *from, size_t bytes)
{
    bulk_for(bytes, PIECE_BYTES, write_piece, &(Writing){to, .from = from});
}

void bulk_set(void *memory, int byte, size_t bytes)
{
    bulk_for(bytes, PIECE_BYTES, write_piece, &(Writing){memory, .byte = byte});
}

typedef struct {
    const char *a, *b;
    atomic_bool differ;
} Matching;

static void match_piece(void *context, size_t first, size_t count)
{
    Matching *matching = context;
    if (!matching->differ && memcmp(matching->a + first, matching->b + first, count) != 0)
        matching->differ = true;
}

bool bulk_equal(const void *a, const void *b, size_t bytes)
{
    Matching matching = {a, b, false};
    bulk_for(bytes, PIECE_BYTES, match_piece, &matching);
    return !matching.differ;
}

typedef struct {
    const char *bytes;
    Digest *of_pieces;
} Digesting;

static void digest_piece(void *context, size_t first, size_t count)
{
    const Digesting *digesting = context;
    digest_add(&digesting->of_pieces[first / PIECE_BYTES], digesting->bytes + first, count);
}

void bulk_digest(Digest *digest, const void *memory, size_t bytes)
{
    size_t pieces = count_pieces(bytes, PIECE_BYTES);
    Digesting digesting = {memory, memory_new(pieces, sizeof(Digest))};
    bulk_for(bytes, PIECE_BYTES, digest_piece, &digesting);
    digest_add(digest, digesting.of_pieces, pieces * sizeof(Digest));
    free(digesting.of_pieces);
}

typedef struct {
    BenchType type;
    const char *actual, *wanted;
    size_t count;
    Tolerance tolerance;
    bool wants_error;
    Agreement *of_pieces;
} Comparing;

static void compare_piece(void *context, size_t first, size_t count)
{
    const Comparing *given = context;
    size_t size = element_size(given->type);
    const char *actual = given->actual + first * size, *wanted = given->wanted + first * size;
    Agreement *found = &given->of_pieces[first / PIECE_NUMBERS];
    size_t index = elements_find_mismatch(given->type, actual, wanted, count, given->tolerance);
    found->first_mismatch = index < count ? first + index : given->count;
    found->reals_differ = element_is_real(given->type) && actual != wanted &&
                          memcmp(actual, wanted, count * size) != 0;
    if (given->wants_error && found->reals_differ && index == count)
        elements_add_error(given->type, actual, wanted, count, given->tolerance.floor,
                           &found->error);
}

Agreement bulk_compare(BenchType type, const void *actual, const void *wanted, size_t count,
                       Tolerance tolerance, bool wants_error)
{
    size_t pieces = count_pieces(count, PIECE_NUMBERS);
    Agreement *of_pieces = memory_new(pieces, sizeof *of_pieces), all = {.first_mismatch = count};
    bulk_for(count, PIECE_NUMBERS, compare_piece,
             &(Comparing){type, actual, wanted, count, tolerance, wants_error, of_pieces});
    for (const Agreement *piece = of_pieces; piece < of_pieces + pieces; piece++) {
        if (piece->first_mismatch < all.first_mismatch)
            all.first_mismatch = piece->first_mismatch;
        all.reals_differ |= piece->reals_differ;
        all.error.max_abs = fmax(all.error.max_abs, piece->error.max_abs);
        all.error.max_rel = fmax(all.error.max_rel, piece->error.max_rel);
    }
    free(of_pieces);
    return all;
}
