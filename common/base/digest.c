#include "common/base/digest.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Not the shared library, which in the worker would displace a module's own copy. */
#define XXH_INLINE_ALL
#include <xxhash.h>

void digest_add(Digest *digest, const void *bytes, size_t count)
{
    const XXH128_hash_t parts[] = {{digest->lanes[0], digest->lanes[1]},
                                   XXH3_128bits(bytes, count)};
    XXH128_hash_t sum = XXH3_128bits(parts, sizeof parts);
    *digest = (Digest){{sum.low64, sum.high64}};
}

void digest_add_text(Digest *digest, const char *text)
{
    digest_add(digest, text, strlen(text));
}

bool digest_add_file(Digest *digest, const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    char chunk[1 << 16];
    for (size_t got; (got = fread(chunk, 1, sizeof chunk, file)) > 0;)
        digest_add(digest, chunk, got);
    bool ok = !ferror(file);
    fclose(file);
    return ok;
}

bool digest_equal(Digest a, Digest b)
{
    return a.lanes[0] == b.lanes[0] && a.lanes[1] == b.lanes[1];
}

Figure digest_text(Digest digest)
{
    return format_figure("%016" PRIx64 "%016" PRIx64, digest.lanes[0], digest.lanes[1]);
}
